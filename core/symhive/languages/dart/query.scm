; The grammar has no node for a whole function, type or expression, so most patterns join siblings.

; Definitions
(class_definition name: (_) @name body: (_) @body) @definition.class
(class_definition (mixin_application_class . (identifier) @name)) @definition.class
(mixin_declaration (identifier) @name (class_body) @body) @definition.class
(extension_type_declaration name: (_) @name body: (_) @body) @definition.class
(extension_declaration name: (_) @name body: (_) @body) @definition.class
((extension_declaration class: (_)+ @owner body: (_) @extension) (#set! joined "1"))
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_constant name: (_) @name) @definition.constant
((type_alias . (type_identifier) @name "=" . _+ @type) @definition.type (#set! tags "alias") (#set! joined "1"))
(type_alias (type_identifier) @name . (type_parameters)? . (formal_parameter_list)) @definition.type
(representation_declaration type: (_) @type name: (_) @name) @definition.field
(((function_signature . _* @type . name: (_) @name (formal_parameter_list) @arguments) @definition.function
  . (function_body) @definition.function @body)
  (#set! joined "1"))
(((getter_signature . _* @type . name: (_) @name) @definition.function . (function_body) @definition.function @body)
  (#set! joined "1") (#set! tags "property"))
(((method_signature
    [
      (function_signature . _* @type . name: (_) @name (formal_parameter_list) @arguments)
      (getter_signature . _* @type . name: (_) @name)
      (setter_signature name: (_) @name (formal_parameter_list) @arguments)
      (operator_signature . _* @type . "operator" . _ @name (formal_parameter_list) @arguments)
      (constructor_signature (identifier) @name . (formal_parameter_list) @arguments)
      (factory_constructor_signature (identifier) @name . (formal_parameter_list) @arguments)
    ]) @definition.method
  . (function_body) @definition.method @body)
  (#set! joined "1"))
((declaration
  [
    (function_signature . _* @type . name: (_) @name (formal_parameter_list) @arguments)
    (getter_signature . _* @type . name: (_) @name)
    (setter_signature name: (_) @name (formal_parameter_list) @arguments)
    (constructor_signature (identifier) @name . (formal_parameter_list) @arguments)
    (constant_constructor_signature (identifier) @name . (formal_parameter_list) @arguments)
    (factory_constructor_signature (identifier) @name . (formal_parameter_list) @arguments)
    (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list) @arguments)
  ]) @definition.method
  (#set! joined "1"))
((declaration
  . _+ @type
  . [
    (initialized_identifier_list (initialized_identifier . (identifier) @name (_)* @value))
    (static_final_declaration_list (static_final_declaration . (identifier) @name (_)+ @value))
  ]) @definition.variable
  (#set! joined "1"))
((program
  [(final_builtin) (const_builtin) (inferred_type) (type_identifier) (type_arguments) (nullable_type) (function_type) "."]+ @type @definition.variable
  . [
    (initialized_identifier_list (initialized_identifier . (identifier) @name (_)* @value))
    (static_final_declaration_list (static_final_declaration . (identifier) @name (_)+ @value))
  ] @definition.variable)
  (#set! joined "1"))

(annotation) @decorator
(getter_signature) @tag.property
(setter_signature) @tag.setter
(method_signature "static" @tag.static)
(constructor_signature . (identifier) @tag.constructor . (formal_parameter_list))
(constant_constructor_signature (const_builtin) . (identifier) @tag.constructor . (formal_parameter_list))
(factory_constructor_signature . (identifier) @tag.constructor . (formal_parameter_list))
(redirecting_factory_constructor_signature "factory" . (identifier) @tag.constructor . (formal_parameter_list))
[
  (constructor_signature ".")
  (constant_constructor_signature ".")
  (factory_constructor_signature ".")
  (redirecting_factory_constructor_signature "." . (identifier))
] @tag.factory
; A mixin's member comes before the superclass's.
((mixins (type_identifier) @base . (type_arguments)? @generics) (#set! overrides "1"))
((superclass [(type_identifier) (type_arguments) "."]+ @base) (#set! joined "1"))
(interfaces (type_identifier) @base . (type_arguments)? @generics)
(mixin_declaration (type_identifier) @base . (type_arguments)? @generics)
(mixin_application (type_identifier) @base)
((type_parameter . (type_identifier) @generic (type_bound _+ @type)?) (#set! joined "1"))

; Imports
((import_specification) @import @module)
((library_export) @import @module (#set! tags "export"))
((part_directive (uri) @module) @import (#set! alias "*") (#set! tags "export here"))
((part_of_directive [(uri) (dotted_identifier_list)] @module) @import (#set! tags "library"))

; Calls
((identifier) @call . (selector (argument_part (type_arguments)? @generics (arguments) @arguments)))
([(selector (_ (identifier) @call)) (unconditional_assignable_selector (identifier) @call)]
  . (selector (argument_part (type_arguments)? @generics (arguments) @arguments)))
(cascade_section (_ (identifier) @call) . (argument_part (type_arguments)? @generics (arguments) @arguments))
([
  (new_expression (type_identifier) @call . (type_arguments)? @generics . (arguments) @arguments)
  (const_object_expression (type_identifier) @call . (type_arguments)? @generics . (arguments) @arguments)
  (new_expression (identifier) @call . (arguments) @arguments)
  (const_object_expression (identifier) @call . (arguments) @arguments)
  (constructor_invocation (identifier) @call . (arguments) @arguments)
  (initializer_list_entry [(super) (identifier)] @call . (arguments) @arguments)
  (redirection [(this) (identifier)] @call . (arguments) @arguments)
  (annotation name: [(identifier) @call (scoped_identifier name: (_) @call)] (arguments) @arguments)
])
(cascade_section) @cascade

; Locals
((function_expression parameters: (_) @arguments body: (_ (_)+ @body)) @lambda (#set! joined "1"))
[(block) (for_statement) (for_element) (switch_statement_case) (switch_expression_case) (try_statement)] @scope
((formal_parameter . _* @type . (identifier) @parameter) (#set! joined "1"))
; Inside the constructor, `this.a` and `super.a` leave the name to the field.
(formal_parameter [(constructor_param (identifier) @parameter @body) (super_formal_parameter (identifier) @parameter @body)])
((initialized_variable_definition . _+ @type . name: (_) @local value: (_)* @value) (#set! joined "1"))
((initialized_variable_definition (initialized_identifier . (identifier) @local (_)* @value)) (#set! joined "1"))
((pattern_variable_declaration [(record_pattern) (list_pattern)] @local "=" . (_)+ @value) (#set! joined "1"))
((for_loop_parts . (_)+ @type . name: (_) @local value: (_)+ @value) (#set! gives "E") (#set! joined "1"))
((variable_pattern . _+ @type . (identifier) @local) (#set! joined "1"))
(try_statement (type_identifier) @type . (catch_clause (catch_parameters . (identifier) @local)))
(catch_parameters (identifier) @local)
(if_statement
  [
    (type_test_expression . (identifier) @narrow . (type_test (is_operator) @_is . (type_identifier) @type))
    (logical_and_expression (type_test_expression . (identifier) @narrow . (type_test (is_operator) @_is . (type_identifier) @type)))
  ]
  consequence: (_) @body
  (#eq? @_is "is"))

; Values
(index_selector) @applied
(type_arguments ",") @group
((type_cast_expression (type_cast (as_operator) . _+ @type)) @typed (#set! prefix "1") (#set! joined "1"))
((list_literal (type_arguments . (type_identifier) @type . (type_arguments)? @type)) @typed (#set! array "1") (#set! joined "1"))
((if_null_expression first: (_)+ @value second: (_)+ @body) @either (#set! joined "1"))
((conditional_expression consequence: (_)+ @value alternative: (_)+ @body) @either (#set! joined "1"))
((return_statement (_)+ @return) (#set! joined "1"))
[(comment) (documentation_comment)] @comment
((string_literal) @string (#set! read "text"))
