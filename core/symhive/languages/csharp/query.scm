; Definitions
((namespace_declaration name: (_) @name body: (_) @body) @definition.module (#set! tags "namespace"))
((file_scoped_namespace_declaration name: (_) @name ";" @body) @definition.module (#set! tags "namespace"))
(class_declaration name: (_) @name (parameter_list)? @arguments body: (_)? @body) @definition.class
(struct_declaration name: (_) @name (parameter_list)? @arguments body: (_)? @body) @definition.class
(record_declaration name: (_) @name (parameter_list)? @arguments body: (_)? @body) @definition.class
(interface_declaration name: (_) @name body: (_)? @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_member_declaration name: (_) @name) @definition.constant
(delegate_declaration type: (_) @type name: (_) @name parameters: (_) @arguments) @definition.type
((method_declaration returns: (_) @type (explicit_interface_specifier) name: (_) @name parameters: (_) @arguments body: (_)? @body) @definition.method
  (#set! tags "explicit"))
(method_declaration returns: (_) @type name: (_) @name parameters: (_) @arguments body: (_)? @body) @definition.method
(local_function_statement type: (_) @type name: (_) @name parameters: (_) @arguments body: (_)? @body) @definition.function
((constructor_declaration name: (_) @name parameters: (_) @arguments body: (_)? @body) @definition.method (#set! tags "constructor"))
((destructor_declaration name: (_) @name body: (_) @body) @definition.method (#set! name "Finalize"))
((operator_declaration type: (_) @type "operator" @name parameters: (_) @arguments body: (_)? @body) @definition.method (#set! read "operator"))
((conversion_operator_declaration "operator" @name type: (_) @type parameters: (_) @arguments body: (_)? @body) @definition.method
  (#set! read "operator"))
(conversion_operator_declaration "implicit" @tag.conversion)
(indexer_declaration type: (_) @type "this" @name parameters: (_) @arguments . (_) @body) @definition.method
(property_declaration type: (_) @type name: (_) @name . (_) @body) @definition.field
(event_declaration type: (_) @type name: (_) @name) @definition.field
(field_declaration (modifier "const") (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @definition.constant
(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @definition.field
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @definition.field
; The parameters of a primary constructor are seen by all members.
((record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.field)) (#set! tags "parameter"))
((class_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.field)) (#set! tags "parameter"))
((struct_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.field)) (#set! tags "parameter"))

(attribute_list) @decorator
(modifier "static" @tag.static)
(modifier "partial" @tag.partial)
((parameter (modifier) @tag.takes_receiver) (#eq? @tag.takes_receiver "this"))
(base_list [(identifier) (generic_name) (qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)
(extension_declaration (receiver_parameter type: (_) @owner)) @extension
(type_parameter name: (_) @generic)
(type_parameter_constraints_clause (identifier) @generic (type_parameter_constraint [type: (_) "struct" "class"] @type))

; Imports
((using_directive "global" name: (_) @alias (_) @module .) @import (#set! tags "global"))
((using_directive "global" !name (_) @module .) @import (#set! alias "*") (#set! tags "global"))
((using_directive name: (_) @alias (_) @module .) @import (#set! tags "in_scope"))
((using_directive !name (_) @module .) @import (#set! alias "*") (#set! tags "in_scope"))

; Calls
(invocation_expression
  function: [
    (identifier) @call
    (generic_name (identifier) @call (type_argument_list) @generics)
    (member_access_expression name: [(identifier) @call (generic_name (identifier) @call (type_argument_list) @generics)])
    (member_binding_expression name: [(identifier) @call (generic_name (identifier) @call (type_argument_list) @generics)])
  ]
  arguments: (_) @arguments)
((object_creation_expression
  type: [
    (identifier) @call
    (generic_name (identifier) @call (type_argument_list) @generics)
    (qualified_name name: [(identifier) @call (generic_name (identifier) @call (type_argument_list) @generics)])
  ]
  arguments: (_)? @arguments)
  (#set! construct "1"))
((variable_declaration
  type: [(identifier) @call (generic_name (identifier) @call) (nullable_type type: (identifier) @call)]
  (variable_declarator (implicit_object_creation_expression (argument_list) @arguments)))
  (#set! construct "1"))
((property_declaration type: (identifier) @call value: (implicit_object_creation_expression (argument_list) @arguments)) (#set! construct "1"))
((base_list [(identifier) @call (generic_name (identifier) @call)] . (argument_list) @arguments) (#set! construct "1"))
((primary_constructor_base_type type: (identifier) @call (argument_list) @arguments) (#set! construct "1"))
((attribute name: [(identifier) @call (qualified_name name: (identifier) @call)]) (#set! reference "1"))
(constructor_initializer ["base" "this"] @call (argument_list) @arguments)

; Locals
(lambda_expression parameters: (_) @arguments body: (_) @body) @lambda
(anonymous_method_expression parameters: (_)? @arguments (block) @body) @lambda
[
  (block) (for_statement) (foreach_statement) (using_statement) (catch_clause) (switch_section) (switch_expression_arm)
  (query_expression) (arrow_expression_clause)
] @scope
((parameter type: (_) @type name: (_) @parameter "=") (#set! optional "1"))
(parameter type: (_)? @type name: (_) @parameter)
((parameter_list type: [(array_type type: (_) @type) (nullable_type (array_type type: (_) @type)) (generic_name (type_argument_list (_) @type))] name: (_) @parameter)
  (#set! variadic "list"))
(implicit_parameter) @parameter
(receiver_parameter type: (_) @type name: (_) @local)
(variable_declaration type: (_) @type (variable_declarator name: (_) @local ("=" . (_) @value)?))
((foreach_statement type: (_)? @type left: (_) @local right: (_) @value) (#set! gives "E"))
(assignment_expression left: (declaration_expression (parenthesized_variable_designation) @local) right: (_) @value)
((invocation_expression
  function: [(member_access_expression expression: (_) @value) (identifier)]
  arguments: (argument_list (argument (declaration_expression type: (implicit_type) name: (_) @parameter))))
  (#set! out "1"))
(declaration_expression type: (_) @type name: (_) @local)
(declaration_pattern type: (_) @type name: (_) @local)
(is_pattern_expression expression: (_) @value pattern: (recursive_pattern !type name: (_) @local))
(recursive_pattern type: (_) @type name: (_) @local)
(catch_declaration type: (_) @type name: (_) @local)
((from_clause type: (_)? @type name: (_) @local "in" . (_) @value) (#set! gives "E"))
((join_clause name: (_) @local "in" . (_) @value) (#set! gives "E"))
(let_clause name: (_) @local "=" . (_) @value)

; Values
([(bracketed_argument_list (argument (range_expression))) (element_binding_expression (argument (range_expression)))] @applied
  (#set! slice "1"))
(element_access_expression subscript: (_) @applied)
(conditional_access_expression (element_binding_expression) @applied)
(type_argument_list ",") @group
((cast_expression type: (_) @type) @typed (#set! prefix "1"))
((as_expression right: (_) @type) @typed (#set! prefix "1"))
(object_creation_expression type: (_) @type initializer: (_)) @typed
[(object_creation_expression type: (predefined_type) @type) (default_expression type: (_) @type)] @typed
(declaration_expression type: (generic_name) @type) @typed
(array_creation_expression type: (_) @type) @typed
((implicit_array_creation_expression (initializer_expression . (_) @value)) @typed (#set! is "Self[]"))
((query_expression . (from_clause "in" . (_) @body) (select_clause (_) @value) .) @typed
  (#set! is "IEnumerable<Self>") (#set! prefix "1"))
((typeof_expression) @typed (#set! is "Type"))
([(interpolated_string_expression) (verbatim_string_literal) (raw_string_literal)] @typed (#set! is "string"))
((binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @typed (#set! is "bool") (#set! prefix "1"))
((binary_expression [left: (string_literal) right: (string_literal)]) @typed (#set! is "string") (#set! prefix "1"))
(binary_expression left: (_) @value operator: "??" right: (_) @body) @either
(conditional_expression consequence: (_) @value alternative: (_) @body) @either
(switch_expression (switch_expression_arm (_) @value .) . (switch_expression_arm (_) @body .)) @either
(with_expression . (_) @value) @either
(return_statement (_) @return)
[(comment) (documentation_comment)] @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal) (string_content)] @string

; Names of members that an initialiser sets
(object_creation_expression type: (_) @type initializer: (_ (assignment_expression left: (identifier) @label)))
(implicit_object_creation_expression (initializer_expression (assignment_expression left: (identifier) @label)))
(assignment_expression right: (initializer_expression (assignment_expression left: (identifier) @label)))
(with_initializer . (identifier) @label)
(anonymous_object_creation_expression (identifier) @label . "=")
