; This comes before the queries of C, whose definitions and calls it shares.

; Definitions. An implementation and a category add members to the class that `@interface` declares.
((class_interface "@interface" . (identifier) @name) @definition.class (#set! read "class"))
((class_interface "@interface" . (identifier) @owner) @extension (#set! read "category"))
((protocol_declaration "@protocol" . (identifier) @name) @definition.interface (#set! read "class") (#set! tags "hidden"))
; A reader finds a method's parts, since patterns for them take this grammar 0.2 s to compile.
((method_declaration) @definition.method (#match? @definition.method "^[+]") (#set! read "method") (#set! tags "declaration static"))
((method_declaration) @definition.method (#set! read "method") (#set! tags "declaration"))
((method_definition) @definition.method (#match? @definition.method "^[+]") (#set! read "method") (#set! tags "static"))
((method_definition) @definition.method (#set! read "method"))
([
  (property_declaration (struct_declaration (_) @type . (struct_declarator (_) @name)))
  (instance_variable (struct_declaration (_) @type . (struct_declarator (_) @name)))
] @definition.field (#set! read "variable"))

(class_interface superclass: (_) @base)
((class_interface (parameterized_arguments (type_name) @base)) (#set! read "adopted"))
((protocol_declaration (protocol_reference_list (identifier) @base)) (#set! read "adopted"))

; Imports
((module_import path: (_) @module) @import (#set! tags "system"))

; Calls. A `@keyword` is one part of a selector, and its `@name` is the selector's first word.
((message_expression receiver: (_) @value . method: (_) @call) (#set! message "1"))
((message_expression receiver: (_) . method: (_) @value) @typed)
((selector_expression) @call (#set! read "selector") (#set! message "1") (#set! reference "1"))
([(message_expression) (method_declaration) (method_definition) (selector_expression)] @keyword (#set! read "keywords"))
([(message_expression) (method_declaration) (method_definition)] @label (#set! read "labels"))

; Locals
(block_literal (parameter_list)? @arguments (compound_statement) @body) @lambda
((method_parameter (method_type) @type . (identifier) @name) @parameter (#set! read "argument"))
((for_statement type: (_) @type . (_) @name . "in") @local (#set! read "name"))
