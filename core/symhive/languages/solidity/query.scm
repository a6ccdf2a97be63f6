; Definitions
(contract_declaration name: (_) @name body: (_) @body) @definition.class
(library_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(struct_declaration name: (_) @name body: (_) @body) @definition.class
(struct_member type: (_) @type name: (_) @name) @definition.field
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_value) @name @definition.constant
(user_defined_type_definition name: (_) @name) @definition.type
((function_definition name: (_) @name body: (_)? @body) @definition.function (#set! read "head"))
((modifier_definition name: (_) @name body: (_)? @body) @definition.function (#set! read "head"))
([(event_definition name: (_) @name) (error_declaration name: (_) @name)] @definition.function (#set! read "head"))
((constructor_definition "constructor" @name body: (_) @body) @definition.method (#set! read "head") (#set! tags "constructor"))
((fallback_receive_definition ["fallback" "receive"] @name body: (_)? @body) @definition.method (#set! read "head"))
((state_variable_declaration type: (_) @type (visibility "public") name: (_) @name) @definition.variable (#set! tags "accessor"))
(state_variable_declaration type: (_) @type name: (_) @name) @definition.variable
(constant_variable_declaration type: (_) @type name: (_) @name) @definition.constant

((inheritance_specifier ancestor: (_) @base) (#set! overrides "1"))
(using_directive [(type_alias) (using_alias (user_defined_type))] @value source: (_) @type) @using

; Imports
((import_directive "import" . source: (_) @module .) @import (#set! alias "*"))
(import_directive source: (_) @module alias: (_) @alias) @import
(import_directive "*" alias: (_) @alias source: (_) @module) @import
((import_directive import_name: (_) @name source: (_) @module) @import (#set! read "renamed"))

; Calls. `Token(a)` converts an address, and so runs no constructor.
((call_expression function: (_) @call) @_whole (#set! read "construction") (#set! construct "1"))
((call_expression function: (_) @call) @_whole (#set! read "conversion") (#set! reference "1"))
((call_expression function: (_) @call) @_whole (#set! read "call"))
((emit_statement name: (_) @call) @_whole (#set! read "call"))
((revert_statement error: (_) @call (revert_arguments) @_whole) (#set! read "call"))
((modifier_invocation (identifier) @call) @_whole (#set! read "modifier"))
((inheritance_specifier ancestor: (_) @call "(") @_whole (#set! read "call"))

; Locals
[(block_statement) (for_statement) (try_statement) (catch_clause)] @scope
(type_name (parameter)) @scope
(return_type_definition (parameter type: (_) @type name: (_) @local))
(try_statement (parameter type: (_) @type name: (_) @local))
(catch_clause (parameter type: (_) @type name: (_) @local))
([(parameter type: (_) @type) (event_parameter type: (_) @type) (error_parameter type: (_) @type)] @parameter (#set! read "parameter"))
(variable_declaration type: (_) @type name: (_) @local)
(yul_variable_declaration left: (_) @local)

; Values
(array_access "[" @applied)
(call_struct_argument name: (_) @label)
(struct_field_assignment name: (_) @label)
(type_cast_expression . (primitive_type) @type) @typed
((payable_conversion_expression) @typed (#set! is "address"))
(comment) @comment
[(string) (unicode_string_literal) (hex_string_literal)] @string
