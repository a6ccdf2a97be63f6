; Definitions
(package_declaration [(identifier) (scoped_identifier)] @package)
(class_declaration name: (_) @name body: (_) @body) @definition.class
(record_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_constant name: (_) @name body: (_)? @body) @definition.constant
(method_declaration type: (_) @type name: (_) @name parameters: (_) @arguments body: (_)? @body) @definition.method
(annotation_type_element_declaration type: (_) @type name: (_) @name) @definition.method
((constructor_declaration name: (_) @name parameters: (_) @arguments body: (_) @body) @definition.method
  (#set! tags "constructor"))
((compact_constructor_declaration name: (_) @name body: (_) @body) @definition.method (#set! tags "constructor"))
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name)) @definition.variable
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name)) @definition.constant
((record_declaration parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @name) @definition.field))
  (#set! tags "accessor"))

[(annotation) (marker_annotation)] @decorator
(modifiers "static" @tag.static)
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
((object_creation_expression type: (_) @owner (class_body) @extension) (#set! anonymous "1"))
(type_parameter (type_identifier) @generic (type_bound . (_) @type)?)

; Imports
((import_declaration (_) @module (asterisk)) @import (#set! alias "*"))
(import_declaration (scoped_identifier scope: (_) @module name: (_) @name) .) @import

; Calls
(method_invocation type_arguments: (_)? @generics name: (_) @call arguments: (_) @arguments)
(explicit_constructor_invocation constructor: (_) @call arguments: (_) @arguments)
((object_creation_expression
  type: [
    (type_identifier) @call
    (scoped_type_identifier (type_identifier) @call .)
    (generic_type [(type_identifier) @call (scoped_type_identifier (type_identifier) @call .)] (type_arguments) @generics)
  ]
  arguments: (_) @arguments)
  (#set! construct "1"))
((method_reference . (_) @value "::" (identifier) @call) (#set! reference "1"))
((method_reference . (identifier) @call "new") (#set! reference "1") (#set! construct "1"))

; Locals
(lambda_expression parameters: (_) @arguments body: (_) @body) @lambda
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_rule)] @scope
((formal_parameter type: (_) @type name: (_) @parameter (dimensions)) (#set! array "1"))
(formal_parameter type: (_) @type name: (_) @parameter)
((spread_parameter (_) @type . (variable_declarator name: (_) @parameter)) (#set! variadic "list"))
(lambda_expression parameters: [(identifier) @parameter (inferred_parameters (identifier) @parameter)])
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local value: (_)? @value))
((enhanced_for_statement type: (_) @type name: (_) @local value: (_) @value) (#set! gives "E"))
(resource type: (_) @type name: (_) @local value: (_) @value)
(catch_formal_parameter (catch_type) @type name: (_) @local)
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern (_) @type . (identifier) @local .)
(record_pattern_component (_) @type . (identifier) @local .)

; Values
(element_value_pair key: (_) @label)
(array_access "[" @applied)
(type_arguments ",") @group
((cast_expression type: (_) @type) @typed (#set! prefix "1"))
(object_creation_expression type: (_) @type (class_body)) @typed
((array_creation_expression type: (_) @type) @typed (#set! array "1"))
((class_literal (_) @type) @typed (#set! is "Class<Self>"))
((binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @typed (#set! is "boolean") (#set! prefix "1"))
((binary_expression [left: (string_literal) right: (string_literal)]) @typed (#set! is "String") (#set! prefix "1"))
(([(unary_expression operator: "!") (instanceof_expression)]) @typed (#set! is "boolean") (#set! prefix "1"))
((binary_expression left: (_) @value operator: ["<<" ">>" ">>>"]) @either (#set! promotes "int long"))
((binary_expression left: (_) @value right: (_) @body) @either (#set! promotes "boolean int long float double String"))
(ternary_expression consequence: (_) @value alternative: (_) @body) @either
(parenthesized_expression (assignment_expression left: (_) @value) @either)
(return_statement (_) @return)
[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
[(break_statement (identifier) @label) (continue_statement (identifier) @label)]
