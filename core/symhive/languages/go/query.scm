; Definitions
(package_clause (package_identifier) @package)
(function_declaration
  name: (_) @name parameters: (_) @arguments result: (_)? @type body: (_)? @body) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name parameters: (_) @arguments result: (_)? @type body: (_)? @body) @definition.method
(method_elem name: (_) @name parameters: (_) @arguments result: (_)? @type) @definition.method
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.class
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec name: (_) @name type: (_) @type) @definition.type
((type_alias name: (_) @name type: (_) @type) @definition.type (#set! tags "alias"))
(field_declaration name: (field_identifier) @name type: (_) @type) @definition.field
(field_declaration
  !name
  type: [(type_identifier) @name (qualified_type name: (_) @name) (generic_type type: (type_identifier) @name)] @type) @definition.field
((const_spec name: (identifier) @name !value) @definition.constant (#set! tags "repeats"))
(const_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @definition.constant
(var_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @definition.variable

; The keyword is part of a definition, unless it opens a group in brackets.
((type_declaration "type" . (_) @inner .) @wrapper (#not-match? @wrapper "^type\\s*[(]"))
((const_declaration "const" . (const_spec) @inner .) @wrapper (#not-match? @wrapper "^const\\s*[(]"))
(var_declaration (var_spec) @inner) @wrapper
(field_declaration !name type: (_) @base)
(interface_type (type_elem . (_) @base .))
(type_parameter_declaration name: (_) @generic type: (_) @type)

; Imports
((import_spec name: (dot) path: (_) @module) @import (#set! alias "*"))
(import_spec name: (package_identifier) @alias path: (_) @module) @import
((import_spec !name path: (_) @module) @import (#set! tags "by_package_name"))
(import_spec name: (blank_identifier) path: (_) @module) @import

; Calls
(call_expression
  function: [
    (identifier) @call
    (selector_expression field: (_) @call)
    (index_expression operand: [(identifier) @call (selector_expression field: (_) @call)])
  ]
  arguments: (_) @arguments)
(type_conversion_expression
  type: (generic_type type: [(type_identifier) @call (qualified_type name: (_) @call)] type_arguments: (_) @generics))
((composite_literal
  type: [
    (type_identifier) @call
    (qualified_type name: (_) @call)
    (generic_type type: [(type_identifier) @call (qualified_type name: (_) @call)] type_arguments: (_) @generics)
  ]
  body: (_) @arguments)
  (#set! construct "1"))

; Locals
(func_literal parameters: (_) @arguments result: (_)? @type body: (_) @body) @lambda
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case) (function_type)] @scope
(parameter_declaration name: (identifier) @parameter type: (_) @type)
(parameter_declaration !name type: (_) @parameter @type)
((variadic_parameter_declaration name: (_)? @name type: (_) @type) @parameter (#set! variadic "list"))
(short_var_declaration left: (_) @local right: (_) @value)
(receive_statement left: (_) @local ":=" right: (_) @value)
((range_clause left: (_) @local ":=" right: (_) @value) (#set! gives "tuple<K, V>"))
(type_switch_statement alias: (_) @local value: (_) @value)
(type_switch_statement alias: (_) @narrow (type_case . type: (_) @type . [(statement_list) (comment)]) @body)

; Values
((slice_expression "[" @applied) (#set! slice "1"))
(index_expression "[" @applied)
(call_expression function: [(call_expression) (index_expression) (parenthesized_expression) (func_literal)] arguments: (_) @applied)
(composite_literal type: [(slice_type) (array_type) (implicit_length_array_type) (map_type)] @type) @typed
(type_assertion_expression type: (_) @type) @typed
(type_conversion_expression type: [(slice_type) (pointer_type) (parenthesized_type) (map_type)] @type) @typed
(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
