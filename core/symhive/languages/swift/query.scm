; Definitions
(class_declaration declaration_kind: "extension" name: (_) @owner) @extension
(class_declaration declaration_kind: "enum" name: (type_identifier) @name body: (_) @body) @definition.enum
(class_declaration name: (type_identifier) @name body: (_) @body) @definition.class
(protocol_declaration name: (_) @name body: (_) @body) @definition.interface
((enum_entry name: (simple_identifier) @name . (enum_type_parameters)? @arguments) @definition.constant (#set! tags "variant static"))
((typealias_declaration "typealias" . (_) @name "=" . (_) @type) @definition.type (#set! tags "alias"))
((associatedtype_declaration "associatedtype" . (_) @name . (":" . (_) @type)?) @definition.type (#set! tags "alias"))
((function_declaration "func" . _ @name "(" @arguments ")" @arguments ("->" . (_) @type)? body: (_) @body) @definition.function
  (#set! joined "1"))
((protocol_function_declaration "func" . _ @name "(" @arguments ")" @arguments ("->" . (_) @type)?) @definition.function
  (#set! joined "1") (#set! tags "declaration"))
((init_declaration "init" @name "(" @arguments ")" @arguments body: (_)? @body) @definition.method
  (#set! joined "1") (#set! tags "constructor"))
(deinit_declaration "deinit" @name body: (_) @body) @definition.method
((subscript_declaration "subscript" @name "(" @arguments ")" @arguments ("->" . (_) @type)? (computed_property) @body) @definition.method
  (#set! joined "1"))
(macro_declaration (simple_identifier) @name) @definition.macro
(property_declaration
  (pattern bound_identifier: (_) @name) . (type_annotation)? @type . ("=" . (_) @value)? . (computed_property)? @body) @definition.variable
(protocol_property_declaration (pattern bound_identifier: (_) @name) (type_annotation) @type) @definition.variable

(attribute) @decorator
(property_modifier ["static" "class"] @tag.static)
(function_declaration "class" @tag.static)
(inheritance_specifier) @base
(type_parameter . (type_identifier) @generic (_)? @type)
(function_declaration (type_constraints (type_constraint (inheritance_constraint . (identifier . (_) .) @generic (_) @type .))))

; Imports
(import_declaration (identifier . (simple_identifier) @module)) @import

; Calls. The grammar lets an operator bind before the brackets, so the name may end an operand.
((call_expression
  (prefix_expression operation: "." target: (simple_identifier) @call)
  (call_suffix . (value_arguments . "(")? @arguments . (lambda_literal)? @body))
  (#set! inferred "1"))
(call_expression
  [
    (call_expression [(simple_identifier) @call (navigation_expression suffix: (_ suffix: (_) @call))] (call_suffix (value_arguments . "(") @arguments .))
    (_ expr: (call_expression [(simple_identifier) @call (navigation_expression suffix: (_ suffix: (_) @call))] (call_suffix (value_arguments . "(") @arguments .)))
  ]
  (call_suffix . (lambda_literal) @body))
(call_expression
  [
    (simple_identifier) @call
    (navigation_expression suffix: (_ suffix: (simple_identifier) @call))
    (_ [(simple_identifier) @call (navigation_expression suffix: (_ suffix: (simple_identifier) @call))] .)
  ]
  . (call_suffix . [(value_arguments . "(") @arguments (lambda_literal) @body] . (lambda_literal)? @body))
((constructor_expression
  constructed_type: (user_type (type_identifier) @call . (type_arguments)? @generics .)
  (constructor_suffix (value_arguments)? @arguments (lambda_literal)? @body))
  (#set! construct "1"))

; Locals
(lambda_literal type: (lambda_function_type (lambda_function_type_parameters)? @arguments)?) @lambda
[(if_statement) (for_statement) (while_statement) (do_statement) (switch_entry) (catch_block) (computed_property) (willset_didset_block)] @scope
((parameter (simple_identifier) @name . ":" (_) @type . "...") @parameter (#set! variadic "list"))
((parameter (simple_identifier) @name . ":" (_) @type .) @parameter . ("=" . (_) @value)?)
((enum_type_parameters [(user_type) (optional_type) (array_type) (dictionary_type) (existential_type) (tuple_type)] @parameter @type)
  (#set! pattern "1"))
(lambda_parameter (simple_identifier) @parameter ":" (_) @type .)
(lambda_parameter (simple_identifier) @parameter .)
((value_binding_pattern) . (simple_identifier) @local . (type_annotation)? @type . "=" . (_) @value)
(property_declaration (pattern (pattern)) @local . "=" . (_) @value)
((for_statement item: (_) @local collection: (_) @value) (#set! gives "E"))
(pattern (pattern bound_identifier: (_) @local) "as" . (_) @type)
((switch_statement expr: (_) @value (switch_entry (switch_pattern) @local)) (#match? @local "\\b(let|var)\\b") (#set! pattern "1"))
(pattern (value_binding_pattern) bound_identifier: (_) @local)
(pattern (value_binding_pattern) (pattern . (simple_identifier) @local .))

; Values
((value_arguments . "[" (value_argument [(range_expression) (open_end_range_expression) (open_start_range_expression)])) @applied
  (#set! slice "1"))
(value_arguments . "[") @applied
(type_arguments ",") @group
((additive_expression lhs: (line_string_literal)) @typed (#set! is "String") (#set! prefix "1"))
((as_expression (_) @type .) @typed (#set! prefix "1"))
(call_expression . [(array_literal) (dictionary_literal)] @type . (call_suffix (value_arguments "(" . ")"))) @typed
(nil_coalescing_expression value: (_) @value if_nil: (_) @body) @either
(ternary_expression if_true: (_) @value if_false: (_) @body) @either
(lambda_literal (statements . (_) @return .))
(lambda_literal (statements (control_transfer_statement result: (_) @return)))
[(comment) (multiline_comment)] @comment
[(line_str_text) (multi_line_str_text) (raw_str_end_part)] @string
(parameter external_name: (_) @label)
(call_suffix name: (simple_identifier) @label)
