; Definitions
(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)] body: (_)? @body) @definition.class
((module name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)] body: (_)? @body) @definition.module
  (#set! tags "mixin"))
(method name: (_) @name parameters: (_)? @arguments body: (_)? @body) @definition.function
((singleton_method object: [(constant) @owner (self) (identifier)] name: (_) @name parameters: (_)? @arguments body: (_)? @body) @definition.method
  (#set! tags "static"))
((assignment left: (constant) @name right: (call receiver: (constant) @_maker method: (_) @_new block: (_)? @body)) @definition.class
  (#any-of? @_maker "Class" "Struct" "Data") (#any-of? @_new "new" "define"))
(assignment left: (constant) @name right: (_) @value) @definition.constant
(operator_assignment left: (constant) @name right: (_) @value) @definition.constant
(assignment left: (global_variable) @name right: (_) @value) @definition.variable
((assignment left: [(instance_variable) (class_variable)] @name right: (_) @value) @definition.field (#set! tags "assigned"))
((operator_assignment left: [(instance_variable) (class_variable)] @name right: (_) @value) @definition.field
  (#set! tags "assigned"))
((alias name: (_) @name) @definition.function (#set! only "[^:]+"))

; Methods that a macro defines
((call !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)) @definition.method
  (#any-of? @_macro "attr" "attr_reader" "attr_accessor" "attr_writer" "mattr_accessor" "cattr_accessor" "class_attribute" "delegate")
  (#set! only "[^:]+") (#set! tags "made accessor"))
((call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name) block: (_)? @body) @definition.method
  (#any-of? @_macro "define_method" "alias_method" "belongs_to" "has_one" "has_many" "has_and_belongs_to_many")
  (#set! only "[^:]+") (#set! tags "made"))
((call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name) block: (_ body: (_ (_) @value .) @body)) @definition.function
  (#any-of? @_macro "let" "let!" "subject") (#set! only "[^:]+") (#set! tags "made"))
((call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name (lambda) @body)) @definition.method
  (#eq? @_macro "scope") (#set! only "[^:]+") (#set! tags "made static"))
((assignment left: (constant) right: (call receiver: (constant) @_maker arguments: (argument_list (simple_symbol) @name @definition.method)))
  (#any-of? @_maker "Struct" "Data") (#set! only "[^:]+") (#set! tags "made accessor"))
((superclass (call receiver: (constant) @_maker arguments: (argument_list (simple_symbol) @name @definition.method)))
  (#any-of? @_maker "Struct" "Data") (#set! only "[^:]+") (#set! tags "made accessor"))

(call !receiver arguments: (argument_list . [(method) (singleton_method)] @inner)) @wrapper
(singleton_class body: (_ [(method) (call) (alias)] @tag.static))
((call !receiver method: (identifier) @_macro block: (do_block body: (_ (method) @tag.static))) (#eq? @_macro "class_methods"))

((body_statement [(identifier) @access (call !receiver method: (identifier) @access arguments: (argument_list (simple_symbol) @name))]) @owner
  (#any-of? @access "private" "protected" "public"))

; Bases
(superclass [(constant) (scope_resolution)] @base)
((assignment left: (constant) right: (call receiver: (constant) @_maker arguments: (argument_list . [(constant) (scope_resolution)] @base)))
  (#eq? @_maker "Class"))
((singleton_class body: (_ (call !receiver method: (identifier) @_macro arguments: (argument_list [(constant) (scope_resolution)] @base))))
  (#eq? @_macro "include") (#set! singleton "1"))
((call !receiver method: (identifier) @_macro arguments: (argument_list [(constant) (scope_resolution)] @base))
  (#any-of? @_macro "include" "prepend" "extend"))

; Imports
((call !receiver method: (identifier) @_require arguments: (argument_list . (string . (string_content) @module .))) @import
  (#eq? @_require "require_relative") (#set! tags "relative"))
((call !receiver method: (identifier) @_require arguments: (argument_list (string . (string_content) @module .))) @import
  (#any-of? @_require "require" "load" "autoload" "require_dependency"))

; Calls. A bare name is a local if there is one, and otherwise a call.
((call receiver: [(constant) @call (scope_resolution name: (_) @call)] method: (identifier) @_new)
  (#eq? @_new "new") (#set! construct "1"))
((call !receiver method: (identifier) @_raise arguments: (argument_list . [(constant) @call (scope_resolution name: (_) @call)]))
  (#any-of? @_raise "raise" "fail") (#match? @call "[a-z]") (#set! construct "1"))
((assignment left: (call method: (identifier) @call)) (#set! assigns "1"))
(call method: [(identifier) (constant)] @call arguments: (_)? @arguments block: (_)? @body)
(call method: (super) @call arguments: (_)? @arguments block: (_)? @body)
(super) @call
((_primary/identifier) @call (#set! alone "1"))

; Methods named by a symbol
((alias alias: (_) @call) (#set! only "[^:]+") (#set! on "instance"))
((call !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @call))
  (#match? @_macro "^((before|after|around)_.*|validate)$") (#set! only "[^:]+") (#set! on "instance"))
((call receiver: (_)? @value method: (identifier) @_send arguments: (argument_list . (simple_symbol) @call))
  (#any-of? @_send "send" "public_send" "__send__" "try" "method") (#set! only "[^:]+"))
((call receiver: (_) @value arguments: (argument_list (block_argument (simple_symbol) @call)))
  (#set! only "[^:]+") (#set! on "elements"))

; Locals
(block parameters: (_)? @arguments body: (_)? @body) @lambda
(do_block parameters: (_)? @arguments body: (_)? @body) @lambda
(lambda parameters: (_) @arguments body: (_) @body) @lambda
(method_parameters (identifier) @parameter)
(block_parameters [(identifier) (destructured_parameter)] @parameter)
(lambda_parameters (identifier) @parameter)
(optional_parameter name: (_) @parameter value: (_) @value)
(keyword_parameter name: (_) @parameter value: (_)? @value)
((splat_parameter name: (_) @parameter) (#set! variadic "list"))
((hash_splat_parameter name: (_) @parameter) (#set! variadic "map"))
(block_parameter name: (_) @parameter)
(assignment left: [(identifier) (left_assignment_list)] @assignment right: (_) @value)
((operator_assignment left: (identifier) @assignment operator: ["||=" "&&="] right: (_) @value) (#set! optional "1"))
((for pattern: (_) @local value: (in (_) @value)) (#set! gives "E"))
(rescue exceptions: (exceptions . (_) @type .)? variable: (exception_variable (identifier) @local))
(_pattern_expr_basic/identifier) @local
(as_pattern name: (_) @local)
(keyword_pattern key: (hash_key_symbol) @local !value)

; Flow
[(if consequence: (_) @branch) (unless consequence: (_) @branch) (elsif consequence: (_) @branch) (case (when) @branch) (case_match (in_clause) @branch)] @owner
([(if alternative: (_) @branch) (unless alternative: (_) @branch) (elsif alternative: (_) @branch) (case (else) @branch) (case_match (else) @branch)] @owner
  (#set! otherwise "1"))
([(begin (rescue) @branch) (body_statement (rescue) @branch) (rescue_modifier handler: (_) @branch)] @owner (#set! recovers "1"))
([(begin (ensure) @branch) (body_statement (ensure) @branch)] @owner (#set! always "1"))
[(if_modifier body: (_) @branch) (unless_modifier body: (_) @branch)]
(binary operator: ["&&" "||" "and" "or"] right: [(assignment) (parenthesized_statements (assignment))] @branch)
(conditional ["?" ":"] . [(assignment) (parenthesized_statements (assignment))] @branch)
[(for value: (_) @value) (while) (until) (while_modifier) (until_modifier)] @loop
[(then [(return) (break) (next)] @exit) (else [(return) (break) (next)] @exit)]
([(then (call !receiver method: (identifier) @_raise) @exit) (else (call !receiver method: (identifier) @_raise) @exit)] (#eq? @_raise "raise"))

; Values
(scope_resolution !scope "::" @root)
((element_reference "[" @applied [(range) ","]) (#set! slice "1"))
(element_reference "[" @applied)
([(splat_argument) (hash_splat_argument)] @typed (#set! prefix "1"))
(return (argument_list) @return)
(method body: (body_statement (_) @return . (comment)? .))
(singleton_method body: (body_statement (_) @return . (comment)? .))
(yield (argument_list) @arguments) @handed
(method "=" body: (_) @return)
(singleton_method "=" body: (_) @return)
(operator_assignment operator: "||=" right: (_) @value) @either
(conditional consequence: (_) @value alternative: (_) @body) @either
(binary left: (_) @value operator: ["||" "or"] right: (_) @body) @either
([(string) (regex)] @typed (#set! is "String"))
(comment) @comment
[(string_content) (heredoc_content) (uninterpreted)] @string
(pair key: (simple_symbol) @string)
