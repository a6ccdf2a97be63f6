; Definitions
((function_definition name: (word) @name body: (_) @body) @definition.function (#set! tags "escapes"))
(program (variable_assignment name: (variable_name) @name) @definition.variable)
(declaration_command (variable_assignment name: (variable_name) @name)) @definition.variable

; Imports
((command name: (command_name) @_source . argument: (_) @module) @import (#any-of? @_source "source" "." "\\." "load"))

; Calls
(command_name (word) @call)
((command name: (command_name) @_runner . argument: (word) @call) (#any-of? @_runner "trap" "run" "time" "coproc"))
((command name: (command_name) @_trap . argument: [(raw_string) (string)] @call)
  (#eq? @_trap "trap") (#set! only "(?:(?<=^['\"])|(?<=; )|(?<=&& ))[\\w:.-]+"))
((command name: (command_name) @_complete argument: (word) @_option . argument: (word) @call)
  (#eq? @_complete "complete") (#eq? @_option "-F"))

; Locals
(declaration_command (variable_name) @local)
(for_statement variable: (_) @local)

(comment) @comment
[(string_content) (raw_string) (heredoc_content)] @string
((heredoc_redirect (heredoc_start) @_quoted (heredoc_body) @string) (#match? @_quoted "^['\"\\\\]"))
