; Definitions. Those with types come before the common patterns, so that they win.
(function_declaration name: (_) @name parameters: (_) @arguments return_type: (_) @type body: (_) @body) @definition.function
(method_definition name: (_) @name parameters: (_) @arguments return_type: (_) @type body: (_) @body) @definition.method
((function_signature name: (_) @name parameters: (_) @arguments return_type: (_)? @type) @definition.function
  (#set! tags "overload"))
((class_body (method_signature name: (_) @name parameters: (_) @arguments return_type: (_)? @type) @definition.method)
  (#set! tags "overload"))
(abstract_method_signature name: (_) @name parameters: (_) @arguments return_type: (_)? @type) @definition.method
(interface_body (method_signature name: (_) @name parameters: (_) @arguments return_type: (_)? @type) @definition.method)
(interface_body (property_signature name: (_) @name type: (_)? @type) @definition.field)
(type_alias_declaration
  value: (object_type (method_signature name: (_) @name parameters: (_) @arguments return_type: (_)? @type) @definition.method))
(type_alias_declaration value: (object_type (property_signature name: (_) @name type: (_)? @type) @definition.field))
(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
((type_alias_declaration name: (_) @name value: (object_type) @body) @definition.type)
((type_alias_declaration name: (_) @name value: (_) @type) @definition.type (#set! tags "alias"))
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_body name: (_) @name @definition.constant)
(enum_assignment name: (_) @name) @definition.constant
(internal_module name: (_) @name body: (_) @body) @definition.module
(module name: (_) @name body: (_) @body) @definition.module
(public_field_definition
  name: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
((public_field_definition name: (_) @name value: (call_expression arguments: (_) @body) @value) @definition.method
  (#set! read "wrapped_function"))
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.field
((required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type value: (_)? @value) @definition.field
  (#set! tags "assigned parameter"))
((optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type value: (_)? @value) @definition.field
  (#set! tags "assigned parameter"))
(variable_declarator
  name: (identifier) @name type: (_)
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.function
(variable_declarator name: (identifier) @name type: (_) @type value: (_)? @value) @definition.variable

(ambient_declaration (_) @inner) @wrapper
(method_signature "get" @tag.property)
(method_signature "set" @tag.setter)
(extends_clause value: (_) @base type_arguments: (_)? @generics)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(type_parameter name: (_) @generic constraint: (constraint (_) @type)?)

; Imports
((import_require_clause (identifier) @alias source: (_) @module) @import (#set! name "default") (#set! tags "whole"))
((export_statement "default" (function_signature name: (_) @name)) @import (#set! alias "default") (#set! tags "export"))
((export_statement "=" (identifier) @name) @import (#set! alias "default") (#set! tags "export"))

; Calls
(call_expression
  function: [
    (identifier) @call
    (member_expression property: (_) @call)
    ; The grammar reads `await f<T>()` as `(await f)<T>()`.
    (await_expression [(identifier) @call (member_expression property: (_) @call)])
    (unary_expression [(identifier) @call (member_expression property: (_) @call)])
  ]
  type_arguments: (_) @generics
  arguments: (_) @arguments)
((new_expression
  constructor: [(identifier) @call (member_expression property: (_) @call)] type_arguments: (_) @generics arguments: (_)? @arguments)
  (#set! construct "1"))
(call_expression function: (non_null_expression [(identifier) @call (member_expression property: (_) @call)]) arguments: (_) @arguments)

; Locals
(arrow_function parameters: (_) @arguments return_type: (_) @type body: (_) @body) @lambda
[(function_type) (constructor_type) (call_signature) (construct_signature) (object_type (method_signature))] @scope
(required_parameter pattern: [(identifier) (object_pattern) (array_pattern)] @parameter type: (_)? @type value: (_)? @value)
((optional_parameter pattern: (_) @parameter type: (_)? @type) (#set! optional "1"))
((required_parameter pattern: (rest_pattern (_) @parameter) type: (_)? @type) (#set! optional "1"))
(required_parameter pattern: (this) @local type: (_) @type)
(variable_declarator name: [(object_pattern) (array_pattern)] @local type: (_) @type)
(variable_declarator name: (identifier) @local type: (_) @type value: [(arrow_function) (function_expression)] @value)

; Values
(type_arguments ",") @group
[(conditional_type) (index_type_query) (template_literal_type) (lookup_type (_) [(type_identifier) (predefined_type) (union_type) (literal_type (number))])] @computed
((as_expression . (_) (_) @type) @typed (#set! prefix "1"))
(as_expression . (_) @value "const") @either
(satisfies_expression . (_) @value) @either
