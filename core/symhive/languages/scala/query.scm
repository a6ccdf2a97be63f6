; Definitions
(package_clause name: (_) @package !body)
((package_clause name: (_) @name body: (_) @body) @definition.module (#set! tags "namespace"))
((package_object name: (_) @name body: (_) @body) @definition.module (#set! tags "namespace"))
((class_definition name: (_) @name class_parameters: (_)* @arguments body: (_)? @body) @definition.class (#set! joined "1"))
((object_definition name: (_) @name body: (_)? @body) @definition.class (#set! tags "singleton"))
((given_definition name: (_) @name body: (with_template_body) @body) @definition.class (#set! tags "singleton"))
(given_definition name: (_) @name return_type: (_) @type) @definition.variable
(trait_definition name: (_) @name body: (_)? @body) @definition.interface
(enum_definition name: (_) @name body: (_) @body) @definition.enum
(simple_enum_case name: (_) @name) @definition.constant
(full_enum_case name: (_) @name class_parameters: (_) @arguments) @definition.class
((type_definition name: (_) @name [type: (_) @type bound: (upper_bound type: (_) @type)]?) @definition.type (#set! tags "alias"))
((function_definition name: (_) @name (parameters)* @arguments return_type: (_)? @type body: (_) @body @value) @definition.function
  (#set! joined "1"))
((function_declaration name: (_) @name (parameters)* @arguments return_type: (_)? @type) @definition.function (#set! joined "1"))
(val_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @definition.variable
(var_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @definition.variable
(val_declaration name: (_) @name type: (_) @type) @definition.variable
(var_declaration name: (_) @name type: (_) @type) @definition.variable
(class_parameter name: (_) @name type: (_) @type) @definition.field

(annotation) @decorator
((function_definition name: (identifier) @tag.constructor) (#eq? @tag.constructor "this"))
((object_definition body: (_ (function_definition name: (identifier) @tag.constructor))) (#eq? @tag.constructor "apply"))
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)
(given_definition return_type: (_) @base body: (with_template_body))
(self_type (identifier) . (_) @base)
(extension_definition parameters: (parameters . (parameter type: (_) @owner))) @extension
((class_definition (modifiers "implicit") class_parameters: (_ . (class_parameter type: (_) @owner) .) extend: (_)? @_base body: (_) @extension)
  (#match? @_base "^extends\\s+AnyVal$"))
((instance_expression . (_) @owner (template_body) @extension) (#set! anonymous "1"))
((given_definition !name return_type: (_) @owner body: (with_template_body) @extension) (#set! anonymous "1"))
(type_parameters name: (_) @generic . (upper_bound type: (_) @type)?)
(covariant_type_parameter name: (_) @generic bound: (upper_bound type: (_) @type)?)
(contravariant_type_parameter name: (_) @generic)

; Imports
((import_declaration) @import @module (#set! tags "in_scope"))
((export_declaration) @import @module (#set! tags "in_scope export"))

; Calls. A second argument list counts as a trailing block.
(call_expression
  function: (call_expression
    function: [
      (identifier) @call
      (field_expression field: (_) @call)
      (generic_function function: [(identifier) @call (field_expression field: (_) @call)] type_arguments: (_) @generics)
    ]
    arguments: (arguments) @arguments)
  arguments: (_) @body)
(call_expression
  function: [
    (identifier) @call
    (field_expression field: (_) @call)
    (generic_function function: [(identifier) @call (field_expression field: (_) @call)] type_arguments: (_) @generics)
  ]
  arguments: [(arguments) @arguments (block) @body (case_block) @body (colon_argument) @body])
(generic_function function: [(identifier) @call (field_expression field: (_) @call)] type_arguments: (_) @generics)
((instance_expression
  . [
    (type_identifier) @call
    (stable_type_identifier (type_identifier) @call)
    (generic_type type: [(type_identifier) @call (stable_type_identifier (type_identifier) @call)] type_arguments: (_) @generics)
  ]
  arguments: (_)? @arguments)
  (#set! construct "1"))
((infix_expression left: (_) @value operator: (_) @call right: (_) @arguments) (#set! whole "1") (#set! prefix "1") (#not-match? @call "^(==|!=|&&|[|][|])$|:$"))

; A method without parameters is called by its name alone.
((field_expression field: (identifier) @call) (#set! reference "1"))
([
  (field_expression value: (identifier) @call)
  (arguments (identifier) @call)
  (block (identifier) @call)
  (indented_block (identifier) @call)
  (parenthesized_expression (identifier) @call)
  (infix_expression left: (identifier) @call)
  (infix_expression right: (identifier) @call)
  (prefix_expression (identifier) @call)
  (match_expression value: (identifier) @call)
  (function_definition body: (identifier) @call)
  (val_definition value: (identifier) @call)
  (case_clause body: (identifier) @call)
 ]
 (#not-match? @call "^([A-Z]|this$|super$)") (#set! reference "1"))

; Locals
(lambda_expression parameters: (_) @arguments (_) @body .) @lambda
(colon_argument lambda_start: [(identifier) (bindings)] @arguments) @lambda
(call_expression arguments: (case_block) @lambda)
[(block) (indented_block) (case_clause) (for_expression)] @scope
((parameter name: (_) @name type: (repeated_parameter_type type: (_) @type)) @parameter (#set! variadic "list"))
((parameters ["implicit" "using"] (parameter name: (_) @name type: (_) @type) @parameter) (#set! optional "1"))
(parameter name: (_) @name type: (_) @type default_value: (_)? @value) @parameter
((class_parameter name: (_) @name type: (repeated_parameter_type type: (_) @type)) @parameter (#set! variadic "list"))
(class_parameter name: (_) @name type: (_) @type default_value: (_)? @value) @parameter
(lambda_expression parameters: (identifier) @parameter)
(colon_argument lambda_start: (identifier) @parameter)
(binding name: (_) @parameter type: (_)? @type)
(typed_pattern pattern: (identifier) @local type: (_) @type)
((match_expression value: (_) @value body: (_ (case_clause pattern: (_) @local))) (#set! pattern "1"))
((call_expression arguments: (case_block (case_clause pattern: [(identifier) (tuple_pattern)] @parameter))) (#set! pattern "1"))
((case_clause pattern: (_) @local) (#set! pattern "1"))
((val_definition pattern: [(tuple_pattern) (case_class_pattern)] @local value: (_) @value) (#set! pattern "1"))
((enumerator . (_) @local "<-" . (_) @value) (#set! gives "E") (#set! pattern "1"))
((enumerator . (_) @local "=" . (_) @value) (#set! pattern "1"))

; Values
(instance_expression . (_) @type (template_body)) @typed
((ascription_expression (_) @type .) @typed (#set! prefix "1"))
((interpolated_string_expression) @typed (#set! is "String"))
(if_expression consequence: (_) @value alternative: (_)? @body) @either
(block (_) @value .) @either
(indented_block (_) @value .) @either
[(comment) (block_comment)] @comment
[(string) (character_literal)] @string
((interpolated_string) @string (#set! read "text"))
