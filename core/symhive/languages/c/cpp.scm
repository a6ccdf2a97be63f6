; Definitions
((namespace_definition name: (_) @name body: (_) @body) @definition.module (#not-match? @definition.module "^inline")
  (#set! tags "namespace") (#set! compact "1"))
([
  (class_specifier name: (_) @name body: (_) @body)
  (struct_specifier name: (_) @name body: (_) @body)
  (union_specifier name: (_) @name body: (_) @body)
] @definition.class (#set! read "name"))
((enum_specifier name: (_) @name body: (_) @body) @definition.enum (#set! read "name"))
(enum_specifier ["class" "struct"] body: (enumerator_list (enumerator name: (_) @name) @definition.constant))
((enumerator name: (_) @name) @definition.constant (#set! tags "outer"))
((alias_declaration name: (_) @name type: (_) @type) @definition.type (#set! tags "alias"))
(concept_definition name: (_) @name) @definition.type
((function_definition !type declarator: (_) @name body: (_)? @body) @definition.function (#set! read "constructor") (#set! tags "constructor"))
((declaration !type declarator: (_) @name) @definition.function (#set! read "constructor") (#set! tags "constructor declaration"))
((function_definition !type body: (_) @body) @definition.function (#set! read "generated") (#set! tags "hidden"))
([
  (function_definition !type declarator: (_) @name body: (_)? @body)
  (function_definition type: (_) @type declarator: (_) @name !body)
] @definition.function (#set! read "function") (#set! compact "1"))
((declaration type: (_) @type declarator: (reference_declarator) @name) @definition.function (#set! read "prototype") (#set! compact "1") (#set! tags "declaration"))
([(declaration !type declarator: (_) @name) (field_declaration type: (_) @type declarator: (_) @name)] @definition.function
  (#set! read "function") (#set! compact "1") (#set! tags "declaration"))

(template_declaration parameters: (_) (_) @inner .) @wrapper
(linkage_specification body: [(function_definition) (declaration)] @inner) @wrapper
((storage_class_specifier "static") @tag.file_private (#set! read "outside_class"))
((namespace_definition !name body: (declaration_list (_) @tag.file_private)))
(friend_declaration [(declaration) (function_definition)] @tag.friend)
(field_declaration_list (access_specifier) @access)
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(type_parameter_declaration (type_identifier) @generic)
(optional_type_parameter_declaration name: (_) @generic)
(variadic_type_parameter_declaration (type_identifier) @generic)

; Imports. Those outside any namespace also hold in the files that include this one.
((translation_unit (using_declaration "namespace" (_) @module) @import) (#set! alias "*") (#set! tags "in_scope global"))
((translation_unit (using_declaration (qualified_identifier) @module) @import) (#set! read "using") (#set! tags "in_scope global"))
((translation_unit (namespace_alias_definition name: (_) @alias (_) @module .) @import) (#set! tags "in_scope global"))
((using_declaration "namespace" (_) @module) @import (#set! alias "*") (#set! tags "in_scope"))
((using_declaration (qualified_identifier) @module) @import (#set! read "using") (#set! tags "in_scope"))
((namespace_alias_definition name: (_) @alias (_) @module .) @import (#set! tags "in_scope"))

; Calls
(call_expression function: [(identifier) @call (field_expression field: (field_identifier) @call)] arguments: (_) @arguments)
((call_expression
  function: [(qualified_identifier) (template_function) (field_expression field: [(template_method) (dependent_name) (qualified_identifier) (destructor_name)])] @call
  arguments: (_) @arguments)
  (#set! read "callee"))
([
  (new_expression type: (_) @call arguments: (_)? @arguments)
  (compound_literal_expression type: (_) @call value: (_) @arguments)
  (declaration
    type: [(type_identifier) (qualified_identifier) (template_type)] @call
    declarator: [(identifier) (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)] @arguments)])
  (compound_statement (declaration type: (_) @call declarator: (function_declarator parameters: (_) @arguments)))
] (#set! read "callee") (#set! construct "1"))
((field_initializer . (_) @call [(argument_list) (initializer_list)] @arguments) (#set! read "initializer") (#set! construct "1"))
((call_expression function: [(template_function) (qualified_identifier name: (template_function))] @call arguments: (_) @arguments)
  (#match? @call "^[\\w:\\s]*[mM]ake_?([uU]nique|[sS]hared)\\s*<") (#set! read "made") (#set! construct "1") (#set! prefix "1"))
([
  (declaration !type declarator: (function_declarator declarator: (identifier) @call parameters: (_) @arguments))
  (function_definition !type declarator: (function_declarator declarator: (identifier) @call parameters: (_) @arguments))
  (declaration type: (type_identifier) @call . declarator: (parenthesized_declarator) @arguments)
  (field_declaration type: (type_identifier) @call . declarator: (parenthesized_declarator) @arguments)
] (#set! read "macro_call"))
; `Lock guard(find(key));` parses as a prototype.
((compound_statement (declaration declarator: (function_declarator parameters: (_) @call))) (#set! read "unparsed"))

; Locals
(lambda_expression declarator: (lambda_declarator parameters: (_) @arguments (trailing_return_type (_) @type)?)? body: (_) @body) @lambda
[(for_range_loop) (if_statement) (while_statement) (catch_clause)] @scope
((optional_parameter_declaration type: (_) @type declarator: (_)? @name) @parameter (#set! read "parameter") (#set! optional "1"))
((variadic_parameter_declaration declarator: (_) @name) @parameter (#set! read "parameter") (#set! variadic "list"))
((parameter_list "..." @parameter) (#set! variadic "list"))
((for_range_loop type: (_) @type declarator: (_) @name right: (_) @value) @local (#set! read "name") (#set! gives "E"))
(lambda_capture_initializer left: (_) @local right: (_) @value)

; Values
(qualified_identifier !scope "::" @root)
(subscript_argument_list) @applied
(template_argument_list ",") @group
((binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @typed (#set! is "boolean") (#set! prefix "1"))
(return_statement (_) @return)
(raw_string_literal) @string
