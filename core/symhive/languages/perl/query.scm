; Definitions
((package_statement name: (_) @name (block) @body) @definition.module (#set! tags "outer"))
((package_statement name: (_) @name) @definition.module (#set! tags "open outer"))
((class_statement name: (_) @name (block) @body) @definition.class (#set! tags "outer"))
((class_statement name: (_) @name) @definition.class (#set! tags "open outer"))
((subroutine_declaration_statement name: (_) @name (signature) @arguments body: (_) @body) @definition.method
  (#match? @arguments "^[(]\\s*[$](self|class)\\b"))
((subroutine_declaration_statement name: (_) @name body: (_) @body) @definition.method
  (#match? @body "^[{](\\s|#.*)*(my[\\s(]*[$](self|class|proto|this)\\b|[^;]*(shift|[$]_.0.)\\s*->|[^;]*\\bbless\\b)"))
(subroutine_declaration_statement name: (_) @name (signature)? @arguments body: (_) @body) @definition.function
(method_declaration_statement name: (_) @name (signature)? @arguments body: (_) @body) @definition.method
(assignment_expression left: (glob (varname) @name) right: (anonymous_subroutine_expression body: (_) @body)) @definition.function
(assignment_expression
  left: (variable_declaration ["my" "our" "state" "field"] variable: (_) @name) right: (_) @value) @definition.variable
(variable_declaration ["our" "field"] [(scalar) (array) (hash)] @name) @definition.variable
((use_statement module: (_) @_constant (list_expression . [(autoquoted_bareword) (string_literal)] @name)) @definition.constant
  (#eq? @_constant "constant"))
((use_statement module: (_) @_constant (anonymous_hash_expression (list_expression (autoquoted_bareword) @name @definition.constant)))
  (#eq? @_constant "constant"))
((ambiguous_function_call_expression function: (_) @_has . [(autoquoted_bareword) (string_literal) (anonymous_array_expression)] @name) @definition.method
  (#eq? @_has "has") (#set! only "\\b(?!qw\\b)\\w+") (#set! tags "accessor"))
((method_call_expression method: (_) @_maker arguments: (_) @name) @definition.method
  (#match? @_maker "^mk_\\w*accessors$") (#set! only "\\b(?!qw\\b)\\w+") (#set! tags "accessor"))
(expression_statement [(assignment_expression) (ambiguous_function_call_expression)] @inner) @wrapper

; Bases
((use_statement module: (_) @_pragma [(string_literal) (interpolated_string_literal) (quoted_word_list) (list_expression)] @base)
  (#any-of? @_pragma "parent" "base" "Mojo::Base") (#set! only "(?<![\\w:-])[A-Z][\\w:]*"))
((assignment_expression left: (_) @_isa) @base (#match? @_isa "^(our +)?@ISA$") (#set! only "(?<![\\w:@])[A-Z][\\w:]*"))
((ambiguous_function_call_expression function: (_) @_keyword) @base
  (#any-of? @_keyword "extends" "with") (#set! only "(?<![\\w:])[A-Z][\\w:]*"))
((use_statement module: (_) @base (_) @_flags) (#match? @_flags "^-base"))
(class_statement (attrlist (attribute value: (_) @base)))

; Imports
((use_statement module: (_) @_pragma [(string_literal) (interpolated_string_literal) (quoted_word_list) (list_expression)] @module) @import
  (#any-of? @_pragma "parent" "base" "Mojo::Base") (#set! only "(?<![\\w:-])[A-Z][\\w:]*"))
((use_statement module: (_) @module [(string_literal) (quoted_word_list) (list_expression)] @name) @import
  (#match? @module "^(?!Mojo::Base$)[A-Z]") (#set! only "(?<![\\w:$@%-])(?!qw\\b)[$@%]?\\w+(?![\\w-]|::)"))
((use_statement module: (_) @module) @import (#match? @module "^[A-Z]"))
(require_expression [(bareword) (string_literal) (interpolated_string_literal)] @module) @import

; Calls
((method_call_expression method: (method) @call ")"? @arguments) (#set! only "(?<![$\\w])\\w+$"))
((method_call_expression invocant: (bareword) @call method: (_) @_new) (#eq? @_new "new") (#set! only "\\w+$") (#set! construct "1"))
((function_call_expression function: (function) @call ")" @arguments) (#set! only "(?<![$\\w])\\w+$"))
((function) @call (#set! only "(?<![$\\w])\\w+$"))
((bareword) @call (#set! only "\\w+$"))
((method_call_expression invocant: (bareword) @uncalled method: (_) @_method) (#not-eq? @_method "new"))
(require_expression (bareword) @uncalled)
(subroutine_declaration_statement name: (_) @uncalled)
(method_declaration_statement name: (_) @uncalled)

; Locals
(anonymous_subroutine_expression (signature)? @arguments body: (_) @body) @lambda
[(block) (block_statement) (for_statement)] @scope
(signature (_ . [(scalar) (array) (hash)] @parameter))
(assignment_expression left: (variable_declaration ["my" "state"] variable: (_) @local) right: (_) @value)
(variable_declaration ["my" "state"] [(scalar) (array) (hash)] @local)
(for_statement variable: (_) @local)
((assignment_expression left: (scalar) @assignment operator: ["||=" "//=" "&&="] right: (_) @value) (#set! optional "1"))
(assignment_expression left: (scalar) @assignment right: (_) @value)
(assignment_expression left: (list_expression (scalar) @assignment) right: (_))

; Flow
[(conditional_statement block: (_) @branch) (elsif block: (_) @branch)] @owner
([(conditional_statement [(elsif) (else)] @branch) (elsif [(elsif) (else)] @branch)] @owner (#set! otherwise "1"))
((try_statement catch_block: (_) @branch) @owner (#set! recovers "1"))
[(postfix_conditional_expression . (_) @branch) (lowprec_logical_expression right: (_) @branch) (eval_expression) @branch]
[(for_statement) (cstyle_for_statement) (loop_statement) (postfix_for_expression) (postfix_loop_expression)] @loop
(expression_statement (return_expression) @exit)

; Values
[(hash_element_expression "{" @applied) (array_element_expression "[" @applied)]
((assignment_expression right: (string_literal (string_content) @type) @typed) (#match? @type "^[A-Z]\\w*(::\\w+)+$"))
(return_expression (_) @return)
(subroutine_declaration_statement body: (block (expression_statement (_) @return) .))
(assignment_expression operator: ["||=" "//="] right: (_) @value) @either
[(comment) (pod) (data_section)] @comment
[(string_content) (heredoc_content)] @string
