; Definitions
((function_declaration "local" name: (_) @name parameters: (_) @arguments body: (_)? @body) @definition.function
  (#set! tags "unexported"))
((function_declaration name: (identifier) @name parameters: (_) @arguments body: (_)? @body) @definition.function
  (#set! tags "unexported escapes"))
(function_declaration
  name: [(dot_index_expression table: (_) @owner field: (_) @name) (method_index_expression table: (_) @owner method: (_) @name)]
  parameters: (_) @arguments body: (_)? @body) @definition.method
((variable_declaration (assignment_statement
  (variable_list . (identifier) @name)
  (expression_list . (function_definition parameters: (_) @arguments body: (_)? @body) @value))) @definition.function
  (#set! tags "unexported"))
((assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)])
  (expression_list . (function_definition parameters: (_) @arguments body: (_)? @body) @value)) @definition.function
  (#set! tags "unexported escapes"))
; The grammar reads `[key] = 1` as it reads `key = 1`, but there `key` is a variable.
((field name: (identifier) @name value: (function_definition parameters: (_) @arguments body: (_)? @body) @value) @definition.method
  (#not-match? @definition.method "^\\["))
((variable_declaration (assignment_statement (variable_list name: (identifier) @name) (expression_list) @value)) @definition.variable
  (#set! tags "unexported"))
((chunk (assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)])
  (expression_list . (_) @value)) @definition.variable)
  (#not-match? @name "^__index$") (#set! tags "unexported escapes"))
((chunk (variable_declaration (assignment_statement (expression_list
  (table_constructor (field name: (identifier) @name value: (_) @value) @definition.field)))))
  (#not-match? @definition.field "^\\["))

; Classes: `B = setmetatable({}, A)`, `setmetatable(B, { __index = A })`, `B = A:extend()` and `B = class("B", A)`
((assignment_statement (variable_list . (identifier) @owner) (expression_list . (function_call) @extension))
  (#match? @owner "^[A-Z]") (#match? @extension "^(setmetatable|class|[\\w.\\s]+:\\s*(extend|subclass|new|inherit|derive))\\b"))
((chunk (function_call name: (identifier) @_set arguments: (arguments . (identifier) @owner)) @extension) (#eq? @_set "setmetatable"))
((function_call name: (identifier) @_set arguments: (arguments (_) . [(identifier) (dot_index_expression)] @base))
  (#any-of? @_set "setmetatable" "class"))
((field name: (identifier) @_index value: [(identifier) (dot_index_expression)] @base) (#eq? @_index "__index"))
((method_index_expression table: (_) @base method: (_) @_extend) (#any-of? @_extend "extend" "subclass" "new" "inherit" "derive"))

; Imports
((assignment_statement
  (variable_list . (identifier) @alias .)
  (expression_list . [
    (function_call name: (identifier) @_require arguments: (arguments . (string) @module .))
    (dot_index_expression table: (function_call name: (identifier) @_require arguments: (arguments . (string) @module .)) field: (_) @name)
  ])) @import
  (#eq? @_require "require"))
((assignment_statement
  (variable_list (identifier) . (identifier) @alias)
  (expression_list (function_call name: (identifier) arguments: (arguments . (identifier) @_require . (string) @module)))) @import
  (#eq? @_require "require"))
((function_call name: (identifier) @_require arguments: (arguments . (string) @module .)) @import (#any-of? @_require "require" "dofile"))
((chunk (return_statement (expression_list . [
    (identifier) @name
    (function_call name: (identifier) arguments: (arguments . (identifier) @name))
  ]) @import))
  (#set! alias "default") (#set! tags "export"))
((chunk (return_statement (expression_list (table_constructor (field name: (identifier) @alias value: (identifier) @name) @import))))
  (#not-match? @import "^\\[")
  (#set! tags "export"))

; Calls
(function_call
  name: [(identifier) @call (dot_index_expression field: (_) @call) (method_index_expression method: (_) @call)]
  arguments: (_) @arguments)
((function_call name: (identifier) @_protect arguments: (arguments . [(identifier) @call (dot_index_expression field: (_) @call)]))
  (#any-of? @_protect "pcall" "xpcall") (#set! reference "1"))

; Locals
(function_definition parameters: (_) @arguments body: (_)? @body) @lambda
[(for_statement) (while_statement) (repeat_statement) (do_statement)] @scope
(if_statement consequence: (_) @scope)
(elseif_statement) @scope
(else_statement) @scope
(parameters name: (_) @parameter)
(variable_declaration (variable_list) @local)
((for_generic_clause (variable_list) @local (expression_list (function_call arguments: (arguments . (_) @value))))
  (#set! gives "tuple<K, V>"))
(for_generic_clause (variable_list) @local)
(for_numeric_clause name: (_) @local)
(assignment_statement (variable_list . (identifier) @assignment .) (expression_list) @value)
(assignment_statement (variable_list . (identifier) (identifier) .) @assignment (expression_list) @value)

; Flow
[(if_statement consequence: (_) @branch) (if_statement alternative: (elseif_statement) @branch)] @owner
((if_statement alternative: (else_statement) @branch) @owner (#set! otherwise "1"))
[(for_statement) (while_statement) (repeat_statement)] @loop
[(return_statement) (break_statement)] @exit

; Values. A `@stored` field is no symbol: only `tables.py` reads it.
((field name: (identifier) @label) @_field (#not-match? @_field "^\\["))
(bracket_index_expression "[" @applied)
(function_call name: [(function_call) (parenthesized_expression)] arguments: (_) @applied)
((assignment_statement (variable_list . (dot_index_expression table: (identifier) @_self field: (_) @stored)) (expression_list . (_) @value))
  (#eq? @_self "self"))
(return_statement (expression_list) @return)
(binary_expression left: (_) @value "or" right: (_) @body) @either
(comment) @comment
(string_content) @string
(goto_statement (identifier) @label)
