; Definitions
(class_definition name: (identifier) @name body: (block) @body) @definition.class
(function_definition
  name: (identifier) @name parameters: (parameters) @arguments return_type: (_)? @type body: (block) @body) @definition.function
((type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)]) right: (_) @type) @definition.type
  (#set! tags "alias"))
(assignment
  left: (identifier) @name right: (lambda parameters: (_)? @arguments body: (_) @body) @value) @definition.function
(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @definition.variable
((assignment
  left: (attribute object: (identifier) @_self attribute: (identifier) @name) type: (_)? @type right: (_)? @value) @definition.field
  (#any-of? @_self "self" "cls")
  (#set! tags "assigned"))
(module (assignment left: [(pattern_list (identifier) @name) (tuple_pattern (identifier) @name)]) @definition.variable)

(decorated_definition definition: (_) @inner) @wrapper
(decorator) @decorator
((decorator [(identifier) (attribute)] @tag.property) (#match? @tag.property "(property|[.]getter)$"))
((decorator (attribute) @tag.setter) (#match? @tag.setter "[.](setter|deleter)$"))
((decorator (identifier) @tag.static) (#any-of? @tag.static "staticmethod" "classmethod"))
((decorator [(identifier) (attribute)] @tag.overload) (#match? @tag.overload "(^|[.])overload$"))
(block . (string) @docstring) @body
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(function_definition type_parameters: (type_parameter (type [(identifier) @generic (constrained_type . (_) @generic (_) @type)])))
(class_definition type_parameters: (type_parameter (type [(identifier) @generic (constrained_type . (_) @generic (_) @type)])))

; Imports
((import_statement name: (dotted_name . (identifier) @module @alias)) @import (#set! tags "outermost"))
(import_statement name: (dotted_name (identifier) . (identifier) .) @module) @import
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @name) @import
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias)) @import
((import_from_statement module_name: (_) @module (wildcard_import)) @import (#set! alias "*"))

; Calls
(call function: [(identifier) @call (attribute attribute: (identifier) @call)] arguments: (_) @arguments)
(decorator [(identifier) @call (attribute attribute: (identifier) @call)])

; Locals
(lambda parameters: (_)? @arguments body: (_) @body) @lambda
(parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(typed_parameter (identifier) @parameter type: (_) @type)
(default_parameter name: (_) @parameter value: (_) @value)
(typed_default_parameter name: (_) @parameter type: (_) @type value: (_) @value)
((typed_parameter (list_splat_pattern (identifier) @parameter) type: (_) @type) (#set! variadic "list"))
((typed_parameter (dictionary_splat_pattern (identifier) @parameter) type: (_) @type) (#set! variadic "map"))
((parameters (list_splat_pattern (identifier) @parameter)) (#set! variadic "list"))
((parameters (dictionary_splat_pattern (identifier) @parameter)) (#set! variadic "map"))
(assignment left: [(pattern_list) (tuple_pattern) (list_pattern)] @local right: (_) @value)
(named_expression name: (_) @local value: (_) @value)
((for_statement left: (_) @local right: (_) @value) (#set! gives "E"))
([(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope)
((for_in_clause left: (_) @local right: (_) @value) (#set! gives "E") (#set! everywhere "1"))
((with_item value: (as_pattern . (_) @value alias: (_) @local)) (#set! through "__enter__ __aenter__"))
(except_clause value: (as_pattern . (_) @type alias: (_) @local))
(as_pattern (case_pattern (class_pattern (dotted_name) @type)) (identifier) @local)
(case_pattern (dotted_name . (identifier) @local .))
((if_statement
  condition: [
    (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @type))
    (boolean_operator (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @type)) "and")
    (boolean_operator "and" (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @type)))
  ]
  consequence: (block) @body)
  (#eq? @_test "isinstance"))
((if_statement
  condition: (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @type))
  alternative: (_) @body)
  (#eq? @_test "isinstance") (#set! excluded "1"))
((if_statement
  (elif_clause condition: (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @type)))
  (else_clause) @body)
  (#eq? @_test "isinstance") (#set! excluded "1"))
((elif_clause
  condition: (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @type))
  consequence: (block) @body)
  (#eq? @_test "isinstance"))
((conditional_expression
  . (_) @body . (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @type)))
  (#eq? @_test "isinstance"))
((boolean_operator
  left: (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @type)) "and" right: (_) @body)
  (#eq? @_test "isinstance"))
((assert_statement . (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @type)))
  (#eq? @_test "isinstance"))
((if_statement
  condition: (not_operator (call function: (identifier) @_test arguments: (argument_list . (identifier) @narrow . (_) @type)))
  consequence: (block [(return_statement) (raise_statement) (continue_statement)]) @value)
  (#eq? @_test "isinstance"))
(match_statement
  subject: (identifier) @narrow
  body: (block (case_clause . (case_pattern (class_pattern . (dotted_name) @type)) consequence: (block) @body)))
(global_statement (identifier) @outer)
(nonlocal_statement (identifier) @outer)

; Flow
(if_statement consequence: (_) @branch) @owner
(if_statement alternative: (elif_clause consequence: (_) @branch)) @owner
((if_statement alternative: (else_clause) @branch) @owner (#set! otherwise "1"))
((match_statement body: (_ (case_clause . (case_pattern "_") !guard) @branch)) @owner (#set! otherwise "1"))
(match_statement body: (_ (case_clause) @branch)) @owner
((try_statement (except_clause) @branch) @owner (#set! recovers "1"))
((try_statement (finally_clause) @branch) @owner (#set! always "1"))
([(for_statement alternative: (_) @branch) (while_statement alternative: (_) @branch)] @owner (#set! recovers "1"))
[(for_statement right: (_) @value) (while_statement)] @loop
[(return_statement) (raise_statement) (break_statement) (continue_statement)] @exit

; Values
(class_definition superclasses: (argument_list (keyword_argument name: (_) @label)))
((subscript "[" @applied subscript: (slice)) (#set! slice "1"))
(subscript "[" @applied)
(call function: [(call) (subscript) (parenthesized_expression)] arguments: (_) @applied)
((binary_operator left: [(string) (concatenated_string)] operator: ["%" "+" "*"]) @typed (#set! is "str") (#set! prefix "1"))
((binary_operator operator: "+" right: (string)) @typed (#set! is "str") (#set! prefix "1"))
([(list_splat) (dictionary_splat)] @typed (#set! prefix "1"))
(return_statement (_) @return)
(yield (_) @yield)
(conditional_expression . (_) @value "else" (_) @body) @either
(boolean_operator left: (_) @value right: (_) @body) @either
(assignment right: (assignment right: (_) @value) @either)
((list_comprehension body: (_) @value) @typed (#set! is "list<Self>"))
((set_comprehension body: (_) @value) @typed (#set! is "set<Self>"))
((generator_expression body: (_) @value) @typed (#set! is "list<Self>") (#set! prefix "1"))
((dictionary_comprehension body: (pair value: (_) @value)) @typed (#set! is "dict<_, Self>"))
(comment) @comment
(string_content) @string
