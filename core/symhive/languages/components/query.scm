; What `prepare` makes of the markup: one block, in which a bare name is a handler or a component's tag.
((program (statement_block "{" @name) @body @definition.function) (#set! name "default") (#set! tags "hidden"))
((program (statement_block (expression_statement (identifier) @call))) (#set! reference "1"))
