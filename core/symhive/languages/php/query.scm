; Definitions
((namespace_definition name: (_) @name body: (_) @body) @definition.module (#set! tags "namespace"))
((namespace_definition name: (_) @name) @definition.module (#set! tags "namespace open"))
(class_declaration name: (_) @name body: (_) @body) @definition.class
((trait_declaration name: (_) @name body: (_) @body) @definition.class (#set! tags "trait"))
((anonymous_class "class" @name body: (_) @body) @definition.class (#set! name "class@anonymous") (#set! tags "hidden"))
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_case name: (_) @name) @definition.constant
((function_definition name: (_) @name parameters: (_) @arguments return_type: (_)? @type body: (_) @body) @definition.function
  (#set! read "result"))
((method_declaration name: (_) @name parameters: (_) @arguments return_type: (_)? @type body: (_)? @body) @definition.method
  (#set! read "result"))
(const_declaration (const_element . (name) @name)) @definition.constant
((function_call_expression function: (name) @_define arguments: (arguments . (argument (_ (string_content) @name)))) @definition.constant
  (#eq? @_define "define") (#set! tags "global"))
((property_declaration type: (_)? @type (property_element name: (variable_name (name) @name))) @definition.field (#set! read "field"))
((property_promotion_parameter type: (_)? @type name: (variable_name (name) @name)) @definition.field
  (#set! read "field") (#set! tags "assigned parameter"))
((assignment_expression left: (member_access_expression object: (variable_name) @_this name: (name) @name) right: (_) @value) @definition.field
  (#eq? @_this "$this") (#set! tags "assigned"))
((program (expression_statement (assignment_expression left: (variable_name) @name right: (_) @value)) @definition.variable)
  (#set! tags "file_private"))

(attribute_list) @decorator
(static_modifier) @tag.static
(base_clause (_) @base)
(class_interface_clause (_) @base)
((use_declaration [(name) (qualified_name)] @base) (#set! overrides "1"))

; Imports
((namespace_use_declaration (namespace_name) @module body: (namespace_use_group (namespace_use_clause . (_) @name alias: (_)? @alias))) @import)
(namespace_use_declaration (namespace_use_clause . (_) @name alias: (_)? @alias)) @import
([(require_expression (_) @module) (require_once_expression (_) @module) (include_expression (_) @module) (include_once_expression (_) @module)] @import
  (#set! read "included") (#set! tags "file"))

; Calls
(function_call_expression function: [(name) @call (qualified_name (name) @call .) (relative_name (name) @call .)] arguments: (_) @arguments)
(member_call_expression name: (name) @call arguments: (_) @arguments)
(nullsafe_member_call_expression name: (name) @call arguments: (_) @arguments)
(scoped_call_expression name: (name) @call arguments: (_) @arguments)
((object_creation_expression [(name) @call (qualified_name (name) @call .)] (arguments)? @arguments) (#set! construct "1"))
((attribute [(name) @call (qualified_name (name) @call .)] parameters: (_)? @arguments) (#set! construct "1"))
; `[$this, 'run']` and `[Job::class, 'run']` are callables.
((array_creation_expression
  . (array_element_initializer . [(variable_name) (class_constant_access_expression)] @value .)
  . (array_element_initializer . (_ . (string_content) @call .) .) .)
  (#match? @value "^[$]this$|::\\s*class$") (#set! reference "1"))

; Locals
(anonymous_function parameters: (_) @arguments return_type: (_)? @type body: (_) @body) @lambda
(arrow_function parameters: (_) @arguments return_type: (_)? @type body: (_) @body) @lambda
([(simple_parameter type: (_)? @type name: (_) @name) (property_promotion_parameter type: (_)? @type name: (_) @name)] @parameter
  (#set! read "parameter"))
((variadic_parameter type: (_)? @type name: (_) @parameter) (#set! variadic "list"))
((assignment_expression left: [(variable_name) (list_literal)] @assignment right: (_) @value))
((augmented_assignment_expression left: (variable_name) @assignment operator: "??=" right: (_) @value) (#set! optional "1"))
((foreach_statement . (_) @value . [(variable_name) @local (by_ref (_) @local) (list_literal) @local (pair (_) @local .)]) (#set! gives "V"))
(foreach_statement (pair . (_) @local))
(catch_clause type: (_) @type name: (_) @local)
(global_declaration (_) @outer)
((comment) @local (#set! read "annotated"))
((binary_expression left: (variable_name) @narrow operator: "instanceof" right: (_) @type) @body (#set! read "tested"))
((expression_statement (_
  name: (name) @_assert
  arguments: (arguments . (argument (class_constant_access_expression . (_) @type)) . (argument (variable_name) @narrow)))) @body
  (#eq? @_assert "assertInstanceOf") (#set! read "asserted"))

; Flow
(if_statement body: (_) @branch) @owner
(if_statement alternative: (else_if_clause body: (_) @branch)) @owner
((if_statement alternative: (else_clause) @branch) @owner (#set! otherwise "1"))
((switch_block (case_statement) @branch) @owner (#set! falls "1"))
((switch_block (default_statement) @branch) @owner (#set! falls "1") (#set! otherwise "1"))
(match_block (match_conditional_expression) @branch) @owner
((match_block (match_default_expression) @branch) @owner (#set! otherwise "1"))
((try_statement (catch_clause) @branch) @owner (#set! recovers "1"))
((try_statement (finally_clause) @branch) @owner (#set! always "1"))
(binary_expression operator: ["&&" "||" "??" "and" "or"] right: [(assignment_expression) (parenthesized_expression (assignment_expression))] @branch)
(conditional_expression ["?" ":"] . [(assignment_expression) (parenthesized_expression (assignment_expression))] @branch)
(for_statement update: (_) @branch)
[(for_statement) (foreach_statement . (_) @value) (while_statement) (do_statement)] @loop
[(return_statement) (expression_statement (throw_expression))] @exit
([(break_statement) (continue_statement)] @exit (#set! breaks "1"))

; Values
(subscript_expression "[" @applied)
(function_call_expression function: [(variable_name) (parenthesized_expression) (subscript_expression)] arguments: (_) @applied)
(object_creation_expression (anonymous_class [(base_clause (_) @type) (class_interface_clause . (_) @type)])) @typed
((class_constant_access_expression . (_) @value (name) @_class .) @either (#eq? @_class "class"))
(binary_expression left: (_) @value operator: "??" right: (_) @body) @either
(conditional_expression body: (_) @value alternative: (_) @body) @either
(conditional_expression condition: (_) @value !body alternative: (_) @body) @either
(parenthesized_expression (assignment_expression right: (_) @value) @either)
(return_statement (_) @return)
(comment) @comment
[(string_content) (nowdoc_body) (text)] @string
