; What JavaScript and TypeScript write alike. It comes after each one's own patterns.

; Definitions
(function_declaration name: (_) @name parameters: (_) @arguments body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name parameters: (_) @arguments body: (_) @body) @definition.function
(class_declaration name: (_) @name body: (_) @body) @definition.class
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
(class name: (_) @name body: (_) @body) @definition.class
(pair key: (property_identifier) @name value: (class !name body: (_) @body)) @definition.class
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @name) right: (class !name body: (_) @body)) @definition.class
  (#match? @_exports "^(module\\s*[.]\\s*)?exports$") (#set! tags "hidden"))
((assignment_expression
  left: (member_expression object: [(identifier) @owner (member_expression property: (_) @owner)] property: (_) @name)
  right: (class !name body: (_) @body)) @definition.class
  (#not-eq? @owner "module"))
(assignment_expression left: [(identifier) @name (member_expression object: (this) property: (_) @name)] right: (class !name body: (_) @body)) @definition.class
(([
  (return_statement (class "class" @name !name body: (_) @body) @definition.class)
  (arrow_function body: (class "class" @name !name body: (_) @body) @definition.class)
  (arguments (class "class" @name !name body: (_) @body) @definition.class)
  (new_expression constructor: (class "class" @name !name body: (_) @body) @definition.class)
  (parenthesized_expression (class "class" @name !name body: (_) @body) @definition.class)
 ]) (#set! name "class@anonymous") (#set! tags "hidden"))
(method_definition name: (_) @name parameters: (_) @arguments body: (_) @body) @definition.method
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)] @value) @definition.function
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
((assignment_expression
  left: (member_expression object: (_) @_exports property: (property_identifier) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.function
  (#match? @_exports "^(module\\s*[.]\\s*)?exports$")
  (#set! tags "hidden"))
((assignment_expression
  left: (member_expression
    object: [(identifier) @owner (member_expression object: (identifier) @owner property: (_) @_prototype)]
    property: (property_identifier) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
  (#eq? @_prototype "prototype")
  (#not-eq? @owner "module"))
((assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @definition.field
  (#set! tags "assigned"))
(function_expression name: (_) @name parameters: (_) @arguments body: (_) @body) @definition.function
(generator_function name: (_) @name parameters: (_) @arguments body: (_) @body) @definition.function
((export_statement "default" @name value: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)] @value) @definition.function
  (#set! tags "hidden"))
((assignment_expression
  left: (member_expression property: (_) @name) @_exports
  right: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)] @value) @definition.function
  (#match? @_exports "^module\\s*[.]\\s*exports$") (#set! name "default") (#set! tags "hidden"))
((assignment_expression left: (member_expression property: (_) @name) @_exports right: (class !name body: (_) @body)) @definition.class
  (#match? @_exports "^module\\s*[.]\\s*exports$") (#set! name "default") (#set! tags "hidden"))
((export_statement "default" @name value: (class !name body: (_) @body)) @definition.class (#set! tags "hidden"))
((export_statement "default" @name value: [(object) (call_expression) (new_expression)] @value) @definition.variable)
((assignment_expression left: (member_expression property: (_) @name) @_exports right: (new_expression) @value) @definition.variable
  (#match? @_exports "^module\\s*[.]\\s*exports$") (#set! name "default") (#set! tags "hidden"))
(variable_declarator name: (identifier) @name value: (_)? @value) @definition.variable

(export_statement declaration: (_) @inner) @wrapper
(lexical_declaration . (variable_declarator) @inner .) @wrapper
(variable_declaration . (variable_declarator) @inner .) @wrapper
(expression_statement (assignment_expression right: [(arrow_function) (function_expression) (call_expression)]) @inner) @wrapper
(decorator) @decorator
"static" @tag.static
(method_definition "get" @tag.property)
(method_definition "set" @tag.setter)

; Imports
((import_statement (import_clause (identifier) @alias) source: (_) @module) @import (#set! name "default"))
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module) @import
((import_statement (import_clause (named_imports) @name) source: (_) @module) @import (#set! read "specifiers"))
(import_statement source: (_) @module) @import
((export_statement (export_clause) @name source: (_)? @module) @import (#set! read "specifiers") (#set! tags "export"))
((export_statement (namespace_export (_) @alias) source: (_) @module) @import (#set! tags "export"))
((export_statement "*" source: (_) @module) @import (#set! alias "*") (#set! tags "export"))
((export_statement "default" [(identifier) @name (_ name: (_) @name body: (_))]) @import
  (#set! alias "default") (#set! tags "export"))
((variable_declarator
  name: (identifier) @alias
  value: (call_expression function: (identifier) @_require arguments: (arguments . (string) @module))) @import
  (#eq? @_require "require") (#set! name "default") (#set! tags "whole"))
((variable_declarator
  name: (identifier) @alias
  value: (member_expression
    object: (call_expression function: (identifier) @_require arguments: (arguments . (string) @module))
    property: (_) @name)) @import
  (#eq? @_require "require"))
((variable_declarator
  name: (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name value: (identifier) @alias)])
  value: [
    (call_expression function: (identifier) @_require arguments: (arguments . (string) @module))
    (await_expression (call_expression function: (import) arguments: (arguments . (string) @module)))
  ]) @import
  (#eq? @_require "require"))
((assignment_expression
  left: (member_expression) @_exports
  right: (object (spread_element (call_expression function: (identifier) @_require arguments: (arguments . (string) @module))) @import))
  (#match? @_exports "^module\\s*[.]\\s*exports$") (#eq? @_require "require") (#set! alias "*") (#set! tags "export"))
((assignment_expression
  left: (member_expression) @_exports
  right: [
    (identifier) @name (function_expression name: (_) @name) (class name: (_) @name)
    (member_expression object: (identifier) property: (_) @name)
    (assignment_expression left: [(identifier) @name (member_expression object: (identifier) property: (_) @name)])
  ]) @import
  (#match? @_exports "^module\\s*[.]\\s*exports$") (#not-eq? @name "exports") (#set! alias "default") (#set! tags "export"))
((assignment_expression
  left: (member_expression) @_exports
  right: (call_expression function: (identifier) @_require arguments: (arguments . (string) @module))) @import
  (#match? @_exports "^module\\s*[.]\\s*exports$") (#eq? @_require "require") (#set! alias "*") (#set! tags "export whole"))
((assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @alias)
  right: (call_expression function: (identifier) @_require arguments: (arguments . (string) @module))) @import
  (#match? @_exports "^(module\\s*[.]\\s*)?exports$") (#eq? @_require "require") (#set! name "default") (#set! tags "export"))
((assignment_expression
  left: (member_expression) @_exports
  right: (object [(shorthand_property_identifier) @name (pair key: (_) @alias value: (identifier) @name)])) @import
  (#match? @_exports "^module\\s*[.]\\s*exports$") (#set! tags "export"))
((assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @alias)
  right: [
    (identifier) @name (class name: (_) @name)
    (member_expression object: (identifier) property: (_) @name)
    (assignment_expression left: [(identifier) @name (member_expression object: (identifier) property: (_) @name)])
  ]) @import
  (#match? @_exports "^(module\\s*[.]\\s*)?exports$") (#set! tags "export"))
((call_expression function: [(identifier) (import)] @_require arguments: (arguments . (string) @module)) @import
  (#any-of? @_require "require" "import"))

; Calls
(call_expression function: [(identifier) @call (super) @call (import) @call (member_expression property: (_) @call)] arguments: (_) @arguments)
((new_expression constructor: [(identifier) @call (member_expression property: (_) @call)] arguments: (_)? @arguments)
  (#set! construct "1"))
((call_expression function: (member_expression object: [(identifier) @call (member_expression property: (_) @call)] property: (_) @_how))
  (#any-of? @_how "call" "apply") (#set! reference "1"))
(decorator [(identifier) @call (member_expression property: (_) @call)])

; Locals
(arrow_function [parameter: (_) parameters: (_)] @arguments body: (_) @body) @lambda
(([(function_expression parameters: (_) @arguments body: (_) @body)
   (generator_function parameters: (_) @arguments body: (_) @body)]) @lambda (#set! unbound "1"))
[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @scope
(arrow_function parameter: (identifier) @parameter)
(variable_declarator name: [(object_pattern) (array_pattern)] @local value: (_) @value)
((for_in_statement left: (_) @local "of" right: (_) @value) (#set! gives "E"))
(for_in_statement left: (_) @local "in")
(catch_clause parameter: (_) @local)
(assignment_expression left: (identifier) @assignment right: (_) @value)
(assignment_expression left: [(object_pattern) (array_pattern)] @assignment right: (_) @value)
((augmented_assignment_expression left: (identifier) @assignment operator: ["||=" "??=" "&&="] right: (_) @value) (#set! optional "1"))
[(object_assignment_pattern right: (_) @evaluated) (assignment_pattern right: (_) @evaluated) (pair_pattern key: (computed_property_name) @evaluated)]
(if_statement
  condition: (parenthesized_expression [
    (binary_expression left: (identifier) @narrow "instanceof" right: (_) @type)
    (binary_expression left: (binary_expression left: (identifier) @narrow "instanceof" right: (_) @type) "&&")
  ])
  consequence: (_) @body)
(if_statement
  condition: (parenthesized_expression
    (unary_expression "!" (parenthesized_expression (binary_expression left: (identifier) @narrow "instanceof" right: (_) @type))))
  consequence: [(return_statement) (throw_statement) (statement_block [(return_statement) (throw_statement)])] @value)

; Flow
(if_statement consequence: (_) @branch) @owner
((if_statement alternative: (_) @branch) @owner (#set! otherwise "1"))
((switch_body (switch_case) @branch) @owner (#set! falls "1"))
((switch_body (switch_default) @branch) @owner (#set! falls "1") (#set! otherwise "1"))
((try_statement handler: (_) @branch) @owner (#set! recovers "1"))
((try_statement finalizer: (_) @branch) @owner (#set! always "1"))
(binary_expression operator: ["&&" "||" "??"] right: (parenthesized_expression [(assignment_expression) (sequence_expression)]) @branch)
(ternary_expression ["?" ":"] . [(assignment_expression) (parenthesized_expression [(assignment_expression) (sequence_expression)])] @branch)
(for_statement increment: [(assignment_expression) (sequence_expression)] @branch)
[(for_statement initializer: (_) @value) (for_in_statement right: (_) @value) (while_statement) (do_statement)] @loop
[(return_statement) (throw_statement) (continue_statement)] @exit
((break_statement !label) @exit (#set! breaks "1"))

; Values
(subscript_expression "[" @applied)
(call_expression function: [(call_expression) (subscript_expression) (parenthesized_expression)] arguments: (arguments) @applied)
([(binary_expression left: (string) operator: "+") (binary_expression operator: "+" right: (string))] @typed
  (#set! is "string") (#set! prefix "1"))
(return_statement (_) @return)
(ternary_expression consequence: (_) @value alternative: (_) @body) @either
(binary_expression left: (_) @value operator: ["||" "??"] right: (_) @body) @either
(parenthesized_expression (assignment_expression right: (_) @value) @either)
((regex) @typed (#set! is "RegExp"))
(comment) @comment
[(string_fragment) (regex_pattern)] @string
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @shorthand
