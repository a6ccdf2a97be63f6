; A declarator nests to any depth, so `@name` holds all of it until the reader that `read` names takes it apart.

; Definitions
((preproc_def name: (_) @name) @definition.macro (#set! tags "global file_private"))
((preproc_function_def name: (_) @name parameters: (_) @arguments value: (_)? @body) @definition.macro
  (#set! tags "global file_private"))
([(enumerator_list (comment) @name @definition.macro) (initializer_list (comment) @name @definition.macro)]
  (#match? @name "^//efine") (#set! only "(?<=^//efine[ \\t])\\w+")
  (#set! tags "global file_private"))
((type_definition type: [(struct_specifier name: (_) @name body: (_) @body) (union_specifier name: (_) @name body: (_) @body)] @definition.class)
  (#set! tags "outer"))
((type_definition type: (enum_specifier name: (_) @name body: (_) @body) @definition.enum) (#set! tags "outer"))
((type_definition type: [(struct_specifier !name body: (_) @body) (union_specifier !name body: (_) @body)] . declarator: (_) @name) @definition.class
  (#set! read "name"))
((type_definition type: (enum_specifier !name body: (_) @body) . declarator: (_) @name) @definition.enum (#set! read "name"))
((type_definition type: (_ name: (type_identifier) @type) declarator: (type_identifier) @name) @definition.type
  (#eq? @type @name) (#set! tags "alias declaration"))
((type_definition type: (_) @type declarator: (_) @name) @definition.type (#set! read "alias") (#set! tags "alias"))
((function_definition type: (_) @type declarator: (_) @name body: (_) @body) @definition.function (#set! read "function") (#set! compact "1"))
((function_definition declarator: (parenthesized_declarator) body: (_) @body) @definition.function (#set! read "generated") (#set! tags "hidden"))
((declaration type: (_) @type declarator: [(function_declarator) (pointer_declarator) (attributed_declarator)] @name) @definition.function
  (#set! read "prototype") (#set! compact "1") (#set! tags "declaration"))
((declaration (storage_class_specifier "extern") type: (_) @type declarator: (_) @name) @definition.variable
  (#set! read "variable") (#set! tags "declaration"))
((declaration type: (_) @type declarator: (_) @name) @definition.variable (#set! read "variable"))
((field_declaration type: (_) @type declarator: (_) @name) @definition.field (#set! read "variable"))

; Imports
(preproc_include path: (string_literal) @module) @import
((preproc_include path: (system_lib_string) @module) @import (#set! tags "system"))

; Calls
((preproc_arg) @call (#set! read "unparsed"))
((initializer_list (comment) @call) (#set! read "commented"))

; Locals
[(compound_statement) (for_statement)] @scope
(function_declarator declarator: (parenthesized_declarator (pointer_declarator)) parameters: (_) @scope)
(abstract_function_declarator parameters: (_) @scope)
((parameter_declaration type: (_) @type declarator: (_)? @name) @parameter (#set! read "parameter"))
(preproc_params (identifier) @parameter)

; Values
((cast_expression type: (_) @type) @typed (#set! prefix "1"))
(conditional_expression consequence: (_) @value alternative: (_) @body) @either
((comment) @comment (#not-match? @comment "^//efine"))
[(string_literal) (char_literal)] @string
