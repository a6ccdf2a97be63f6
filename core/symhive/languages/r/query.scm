; Definitions
((binary_operator lhs: (identifier) @name operator: ["<-" "="] rhs: (call function: (_) @_maker arguments: (_) @body)) @definition.class
  (#match? @_maker "(^|::)(R6Class|setRefClass|setClass|new_class|ggproto)$"))
((program (call function: (_) @_maker arguments: (arguments . (argument value: (string) @name))) @definition.class)
  (#match? @_maker "(^|::)setClass$"))
((program (call function: (_) @_maker arguments: (arguments . (argument value: (string) @name))) @definition.function)
  (#match? @_maker "(^|::)setGeneric$"))
((program (call function: (_) @_maker arguments: (arguments . (argument value: (string) @name)
    (argument value: (function_definition parameters: (_) @arguments body: (_) @body)))) @definition.function)
  (#match? @_maker "(^|::)set(Replace)?Method$") (#set! tags "hidden unexported"))
(binary_operator lhs: [(identifier) (string)] @name operator: ["<-" "=" "<<-"]
  rhs: (function_definition parameters: (_) @arguments body: (_) @body) @value) @definition.function
((argument name: (_) @name value: (function_definition parameters: (_) @arguments body: (_) @body) @value) @definition.method
  (#set! read "member"))
((argument name: (_) @name value: (_) @value) @definition.field (#set! read "member"))
(binary_operator lhs: (identifier) @name operator: ["<-" "="] rhs: (_) @value) @definition.variable
(binary_operator lhs: (_) @value operator: "->" rhs: (identifier) @name) @definition.variable
((binary_operator lhs: (extract_operator lhs: (identifier) @_self rhs: (_) @name) operator: ["<-" "="] rhs: (_) @value) @definition.field
  (#any-of? @_self "self" "private") (#set! tags "assigned"))

((argument name: (_) @_inherit value: [(identifier) (namespace_operator)] @base) (#eq? @_inherit "inherit"))
((call function: (_) @_maker arguments: (arguments . (argument) . (comma) . (argument !name value: (identifier) @base)))
  (#match? @_maker "(^|::)ggproto$"))

; Imports
((call function: (identifier) @_source arguments: (arguments . (argument value: (string) @module))) @import
  (#any-of? @_source "source" "sys.source"))
((call function: (identifier) @_source arguments: (arguments . (argument value:
    (call function: (_) @_path arguments: (arguments (argument value: (string) @module) .))))) @import
  (#eq? @_source "source") (#match? @_path "(^|::)(here|file.path|test_path)$"))
((call function: (identifier) @_library arguments: (arguments . (argument !name value: [(identifier) (string)] @module))) @import
  (#any-of? @_library "library" "require" "requireNamespace") (#set! tags "package"))

; Calls
((call function: (extract_operator lhs: [(identifier) @call (namespace_operator rhs: (_) @call)] rhs: (_) @_new) arguments: (_) @arguments)
  (#eq? @_new "new") (#set! construct "1"))
((call function: (extract_operator rhs: (identifier) @call) arguments: (_) @arguments) (#not-eq? @call "new"))
(call function: [(identifier) @call (namespace_operator rhs: (identifier) @call)] arguments: (_) @arguments)
(binary_operator operator: "special" @call)
((binary_operator operator: "special" @_pipe rhs: (identifier) @call) (#match? @_pipe "^%(<|T)?>%$"))

; Locals
(function_definition parameters: (_) @arguments body: (_) @body) @lambda
((call function: (identifier) @_block arguments: (arguments (argument value: (braced_expression) @scope)))
  (#any-of? @_block "local" "test_that" "describe" "it"))
(parameter name: (identifier) @parameter default: (_)? @value)
((parameter name: (dots) @parameter) (#set! variadic "list"))
(for_statement variable: (_) @local)
(binary_operator lhs: (identifier) @assignment operator: "<<-" rhs: (_) @value)

; Flow
(if_statement consequence: (_) @branch) @owner
((if_statement alternative: (_) @branch) @owner (#set! otherwise "1"))
[(for_statement) (while_statement) (repeat_statement)] @loop
[(call function: (return)) (break) (next)] @exit

; Values
(argument name: (identifier) @label)
[(subset arguments: (_) @applied) (subset2 arguments: (_) @applied)]
(call function: (return) arguments: (arguments (argument value: (_) @return)))
(function_definition body: (braced_expression (_) @return .))
(comment) @comment
(string_content) @string
