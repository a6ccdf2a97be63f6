; What `prepare` makes of the markup: one block, in which a bare name is a handler or a component's tag.
((program (statement_block "{" @name) @body @definition.function) (#set! name "default") (#set! tags "hidden"))
((program (statement_block (expression_statement (identifier) @call))) (#set! reference "1"))
; Markup that was blanked, with the marks around it, which stand in place of its first and last letters.
((expression_statement (template_string)) @string (#match? @string "^`\\s*`;$"))
(program (statement_block [(empty_statement) @string (expression_statement ";" @string)]))
