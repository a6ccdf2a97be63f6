; Definitions
(function_item name: (_) @name parameters: (_) @arguments return_type: (_)? @type body: (_) @body) @definition.function
(function_signature_item name: (_) @name parameters: (_) @arguments return_type: (_)? @type) @definition.function
(struct_item name: (_) @name body: [(field_declaration_list) @body (ordered_field_declaration_list) @type]?) @definition.class
(union_item name: (_) @name body: (_) @body) @definition.class
(enum_item name: (_) @name body: (_) @body) @definition.enum
((enum_variant name: (_) @name body: [(field_declaration_list) @body (ordered_field_declaration_list) @type]?) @definition.constant
  (#set! tags "variant"))
(trait_item name: (_) @name body: (_) @body) @definition.interface
((type_item name: (_) @name type: (_) @type) @definition.type (#set! tags "alias"))
((associated_type name: (_) @name bounds: (_)? @type) @definition.type (#set! tags "alias"))
(mod_item name: (_) @name body: (_) @body) @definition.module
((macro_definition name: (_) @name . _ @body) @definition.macro (#set! tags "hidden"))
(const_item name: (_) @name type: (_) @type) @definition.constant
(static_item name: (_) @name type: (_) @type) @definition.variable
(field_declaration name: (_) @name type: (_) @type) @definition.field

(impl_item type: (_) @owner) @extension
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds [(type_identifier) (generic_type) (scoped_type_identifier)] @base))
(attribute_item) @decorator
(type_parameter name: (_) @generic bounds: (_)? @type)
(where_predicate left: (type_identifier) @generic bounds: (_) @type)

; Imports
((use_declaration argument: (_) @module) @import (#set! tags "in_scope"))
((mod_item name: (_) @module @alias !body) @import (#set! tags "file") (#set! read "module_files"))
((extern_crate_declaration name: (_) @module alias: (_) @alias) @import (#set! tags "crate"))

; Calls
(call_expression
  function: [
    (identifier) @call
    (field_expression field: (_) @call)
    (scoped_identifier name: (_) @call)
    (generic_function
      function: [(identifier) @call (field_expression field: (_) @call) (scoped_identifier name: (_) @call)]
      type_arguments: (_) @generics)
  ]
  arguments: (_) @arguments)
((struct_expression name: [(type_identifier) @call (scoped_type_identifier name: (_) @call)] body: (_) @arguments)
  (#set! construct "1"))
((macro_invocation macro: [(identifier) @call (scoped_identifier name: (_) @call)] (token_tree) @arguments) (#set! macro "1"))

; A macro's arguments are bare tokens, in which a name before brackets is a call.
(token_tree (identifier) @call . (token_tree . "(") @arguments)
((token_tree (identifier) @call . "!" . (token_tree) @arguments) (#set! macro "1"))
((token_tree (identifier) @call . (token_tree . "{") @arguments) (#match? @call "^[A-Z].*[a-z]") (#set! construct "1"))
((token_tree [(string_literal) (raw_string_literal)] @call)
  (#match? @call "[{][^{}]*[A-Z]") (#set! read "format_string") (#set! reference "1"))
(token_tree "|" . (identifier) @local . "|")

; Locals
(closure_expression parameters: (_) @arguments return_type: (_)? @type body: (_) @body) @lambda
[(block) (match_arm) (if_expression) (while_expression) (for_expression) (function_type)] @scope
((parameter pattern: (_) @parameter type: (_) @type) (#set! pattern "1"))
((closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (struct_pattern) (mut_pattern) "_"] @parameter) (#set! pattern "1"))
((let_declaration pattern: (_) @local type: (_)? @type value: (_)? @value) (#set! pattern "1"))
((let_condition pattern: (_) @local value: (_) @value) (#set! pattern "1"))
((for_expression pattern: (_) @local value: (_) @value) (#set! pattern "1") (#set! gives "E"))
((match_expression value: (_) @value body: (match_block (match_arm pattern: (match_pattern . (_) @local)))) (#set! pattern "1"))

; Values
[(scoped_identifier !path "::" @root) (scoped_type_identifier !path "::" @root) (bracketed_type) @root]
((index_expression "[" @applied (range_expression)) (#set! slice "1"))
((token_tree (identifier) . (token_tree . "[" @applied "..")) (#set! slice "1"))
(index_expression "[" @applied)
(call_expression function: [(call_expression) (index_expression) (parenthesized_expression)] arguments: (_) @applied)
(type_arguments ",") @group
((type_cast_expression type: (_) @type) @typed (#set! prefix "1"))
(if_expression consequence: (block (_) @value .) alternative: (else_clause (_) @body)) @either
(match_expression body: (match_block (match_arm value: (_) @value))) @either
(block (_) @value .) @either
(unsafe_block (block) @value) @either
[(line_comment) (block_comment)] @comment
[(string_content) (char_literal)] @string
[(shorthand_field_initializer) (shorthand_field_identifier)] @shorthand
