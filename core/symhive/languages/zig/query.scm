; Definitions
(variable_declaration . (identifier) @name [(struct_declaration) (union_declaration) (opaque_declaration)] @body .) @definition.class
(variable_declaration . (identifier) @name [(enum_declaration) (error_set_declaration)] @body .) @definition.enum
; A function that returns `struct {...}` is a generic type.
((function_declaration name: (_) @name type: (builtin_type "type")
  body: (block (expression_statement (return_expression [(struct_declaration) (union_declaration) (enum_declaration)] @body)))) @definition.class)
(function_declaration name: (_) @name (parameters) @arguments type: (_) @type body: (_)? @body) @definition.function
((test_declaration (string) @name (block) @body) @definition.function (#set! tags "hidden unexported"))
; In `test total {}`, the name is a use of what is tested.
((test_declaration . (identifier)? . (block) @body) @definition.function (#set! name "test") (#set! tags "hidden unexported"))
((enum_declaration (container_field name: (identifier) @name) @definition.constant) (#not-eq? @name "_"))
(error_set_declaration (identifier) @name @definition.constant)
((container_field name: (identifier) @name type: (_)? @type) @definition.field (#not-eq? @name "_"))
((variable_declaration ["const" "var"] . (identifier) @name type: (_)? @type "=" . (_) @value) @definition.variable
  (#set! tags "static"))
((variable_declaration "extern" ["const" "var"] . (identifier) @name type: (_) @type) @definition.variable (#set! tags "static"))

; Imports. A constant at the top of a file that only names something else is one too.
((source_file (variable_declaration "const" . (identifier) @alias . "=" . (_) @module) @import) (#set! read "imported"))
((source_file (variable_declaration "const" . (identifier) @alias . "=" . (_) @module) @import) (#set! read "named") (#set! tags "in_scope"))
((using_namespace_declaration (builtin_function (arguments . (string) @module .))) @import (#set! alias "*"))
((builtin_function (builtin_identifier) @_import (arguments . (string) @module .)) @import (#eq? @_import "@import"))

; Calls
((call_expression function: (field_expression !object member: (_) @call) "(" @arguments ")" @arguments) (#set! joined "1") (#set! inferred "1"))
((call_expression
  function: [(identifier) @call (field_expression member: (_) @call) (error_union_type ok: (identifier) @call)]
  "(" @arguments ")" @arguments)
  (#set! joined "1"))
((builtin_function (builtin_identifier) @call (arguments) @arguments) (#any-of? @call "@import" "@This"))

; Locals
[(labeled_statement (block) @scope) (block_expression (block) @scope) (comptime_declaration (block) @scope)]
[(if_statement) (if_expression) (for_statement) (for_expression) (while_statement) (while_expression) (switch_case) (catch_expression) (else_clause)] @scope
(function_signature) @scope
(parameter name: (_) @parameter type: (_) @type)
(parameter name: (_) @generic type: (builtin_type "type"))
(_ condition: (_) @value . (payload . (identifier) @local))
([(for_statement . (_) @value (payload . (identifier) @local)) (for_expression . (_) @value (payload . (identifier) @local))] (#set! gives "E"))
(payload (identifier) @local)
(variable_declaration ["const" "var"] . (identifier) @local . ",")

; Values
((index_expression "[" @applied index: (range_expression)) (#set! slice "1"))
(index_expression "[" @applied)
(struct_initializer . (_) @type) @typed
([(null_coercion_expression . (_) @value) (dereference_expression . (_) @value)] @typed)
((builtin_function (builtin_identifier) @_as (arguments . (_) @type)) @typed (#eq? @_as "@as"))
(binary_expression left: (_) @value operator: "orelse" right: (_) @body) @either
((catch_expression . (_) @value) @typed (#set! prefix "1"))
(comment) @comment
[(string) (multiline_string) (character)] @string
[(block_label (identifier) @label) (break_label (identifier) @label)]
