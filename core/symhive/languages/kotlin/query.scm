; Definitions
(package_header (identifier) @package)
(class_declaration "interface" (type_identifier) @name (class_body)? @body) @definition.interface
(class_declaration "enum" (type_identifier) @name (enum_class_body)? @body) @definition.enum
(class_declaration (type_identifier) @name (primary_constructor)? @arguments (class_body)? @body) @definition.class
((object_declaration (type_identifier) @name (class_body)? @body) @definition.class (#set! tags "singleton"))
((companion_object (type_identifier) @name (class_body)? @body) @definition.class (#set! tags "companion"))
((companion_object "companion" . "object" . [":" (class_body) @body]) @definition.class
  (#set! name "Companion") (#set! tags "companion"))
(enum_entry . (simple_identifier) @name (class_body)? @body) @definition.constant
(enum_entry (modifiers) . (simple_identifier) @name (class_body)? @body) @definition.constant
((type_alias (type_identifier) @name "=" (_) @type .) @definition.type (#set! tags "alias"))
((secondary_constructor "constructor" @name (function_value_parameters) @arguments "{"? @body) @definition.method
  (#set! tags "constructor"))
(function_declaration
  receiver: (_)? @owner
  (simple_identifier) @name
  (function_value_parameters) @arguments
  [(user_type) (nullable_type) (function_type)]? @type
  (function_body "="? . (_)? @value)? @body) @definition.function
(class_parameter (binding_pattern_kind) (simple_identifier) @name [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)] @type) @definition.field

; A getter on a line of its own is a sibling of its property. An extension property is a getter by nature.
((property_declaration receiver: (_) @owner (variable_declaration (simple_identifier) @name .) (getter (function_body "=" . (_) @value)) @body) @definition.function
  (#set! tags "property"))
(((property_declaration receiver: (_) @owner (variable_declaration (simple_identifier) @name (_)? @type .)) @definition.function
  . (getter (function_body "="? . (_)? @value))? @definition.function @body . (setter)? @definition.function)
  (#set! tags "property") (#set! joined "1"))
(((property_declaration (variable_declaration (simple_identifier) @name .) .) @definition.variable
  . (getter (function_body "=" . (_) @value)) @definition.variable . (setter)? @definition.variable)
  (#set! joined "1"))
(((property_declaration (variable_declaration (simple_identifier) @name (_)? @type .) ("=" . (_) @value)?) @definition.variable
  . [(getter) (setter)]+ @definition.variable)
  (#set! joined "1"))
(property_declaration
  (variable_declaration (simple_identifier) @name (_)? @type .)
  [("=" . (_) @value) (property_delegate (_) @value) (getter (function_body "=" . (_) @value))]?) @definition.variable

(annotation) @decorator
; With two annotations, `class A {}` may be read as the infix call of `A` on `class`. Alone, it is read right.
(source_file (prefix_expression . (annotation)) @misread)
; An annotation's arguments, which mending.py hid from the grammar.
((multiline_comment) @decorator (#match? @decorator "^/[*]@"))
((multiline_comment) @string (#match? @string "^/[*]@") (#set! read "hidden_strings"))
(platform_modifier) @tag.partial
(function_declaration receiver: (_) @tag.extension)
(property_declaration receiver: (_) @tag.extension)
(delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation . (user_type) @base)])
((object_literal . (delegation_specifier [(user_type) @owner (constructor_invocation (user_type) @owner)]) (class_body) @extension)
  (#set! anonymous "1"))
(type_parameter (type_identifier) @generic (_)? @type)
(type_constraint (type_identifier) @generic (_) @type)

; Imports
(import_header (identifier) @module [(wildcard_import) @alias (import_alias (_) @alias)]?) @import

; Calls
(call_expression
  [(simple_identifier) @call (navigation_expression (navigation_suffix (simple_identifier) @call))]
  (call_suffix (type_arguments)? @generics (value_arguments)? @arguments (annotated_lambda (lambda_literal) @body)?))
((constructor_invocation (user_type (type_identifier) @call . (type_arguments)? @generics .) (value_arguments) @arguments)
  (#set! construct "1"))
(constructor_delegation_call ["this" "super"] @call (value_arguments) @arguments)
((infix_expression . (_) @value . (simple_identifier) @call . (_) @arguments .) (#set! whole "1") (#set! prefix "1"))
((callable_reference (type_identifier)? @value (simple_identifier) @call) (#set! reference "1"))

; Locals
((multiline_comment) @local (#match? @local "^/[*]@[(]") (#set! read "context_parameters"))
(lambda_literal (lambda_parameters)? @arguments) @lambda
(anonymous_function (function_value_parameters) @arguments (function_body) @body) @lambda
[(control_structure_body) (for_statement) (when_expression) (catch_block) (anonymous_initializer) (getter) (setter)] @scope
((function_value_parameters (parameter_modifiers (parameter_modifier "vararg")) . (parameter . (_) @name (_) @type .) @parameter)
  (#set! variadic "list"))
; An override inherits its default values.
((function_declaration (modifiers (member_modifier "override")) (function_value_parameters (parameter . (_) @name (_) @type .) @parameter))
  (#set! optional "1"))
(function_value_parameters (parameter . (_) @name (_) @type .) @parameter . ("=" . (_) @value)?)
((class_parameter (modifiers (parameter_modifier "vararg")) (simple_identifier) @name [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)] @type) @parameter
  (#set! variadic "list"))
(class_parameter (simple_identifier) @name [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)] @type ("=" . (_) @value)?) @parameter
(lambda_parameters [(variable_declaration (simple_identifier) @parameter (_)? @type .) (multi_variable_declaration) @parameter])
(parameter_with_optional_type (simple_identifier) @parameter)
(property_declaration (multi_variable_declaration) @local "=" . (_) @value)
((for_statement [(variable_declaration (simple_identifier) @local) (multi_variable_declaration) @local] "in" . (_) @value)
  (#set! gives "E"))
(when_subject (variable_declaration (simple_identifier) @local (_)? @type) "=" . (_) @value)
(catch_block (simple_identifier) @local . (_) @type)
(if_expression
  condition: [
    (check_expression . [(simple_identifier) (this_expression)] @narrow "is" (_) @type)
    (conjunction_expression (check_expression . (simple_identifier) @narrow "is" (_) @type))
  ]
  consequence: (_) @body)
(if_expression
  condition: (check_expression . (simple_identifier) @narrow "!is" (_) @type)
  consequence: (_ [(jump_expression) (statements (jump_expression) .)]))
(statements (as_expression . [(simple_identifier) (this_expression)] @narrow "as" (_) @type))
(conjunction_expression . (check_expression . (simple_identifier) @narrow "is" (_) @type) . (_) @body)
(when_expression
  (when_subject [(simple_identifier) @narrow (this_expression) @narrow (variable_declaration (simple_identifier) @narrow)])
  (when_entry . (when_condition (type_test "is" (_) @type)) . (control_structure_body) @body))

; Values
(callable_reference . "::" @root)
((callable_reference (type_identifier) @type "class") @typed (#set! is "KClass<Self>"))
((callable_reference (type_identifier) @type (simple_identifier) @name) @typed (#set! property "KProperty1") (#set! prefix "1"))
((navigation_expression (navigation_suffix "class")) @typed (#set! is "KClass<_>"))
((spread_expression (_) @value) @typed (#set! is "E") (#set! prefix "1"))
((range_expression) @typed (#set! is "ClosedRange") (#set! prefix "1"))
(indexing_suffix) @applied
(type_arguments ",") @group
((additive_expression . (string_literal) "+") @typed (#set! is "String") (#set! prefix "1"))
((as_expression (_) @type .) @typed (#set! prefix "1"))
(object_literal . (delegation_specifier [(user_type) @type (constructor_invocation (user_type) @type)])) @typed
((this_expression (type_identifier) @type) @typed (#set! labelled "1"))
(elvis_expression . (_) @value (_) @body .) @either
(if_expression consequence: (_) @value alternative: (_) @body) @either
(when_expression (when_entry "else" (control_structure_body) @value)) @either
(control_structure_body (statements (_) @value .)) @either
(lambda_literal (statements (_) @return .))
(line_comment) @comment
((multiline_comment) @comment (#not-match? @comment "^/[*]@"))
[(string_content) (character_literal)] @string
