; Tags and enumerators have one namespace, wherever they are written.
([(struct_specifier name: (_) @name body: (_) @body) (union_specifier name: (_) @name body: (_) @body)] @definition.class
  (#set! tags "global"))
((enum_specifier name: (_) @name body: (_) @body) @definition.enum (#set! tags "global"))
((enumerator name: (_) @name) @definition.constant (#set! tags "global"))
(storage_class_specifier "static") @tag.file_private

(subscript_expression "[" @applied)
(call_expression
  function: [
    (identifier) @call
    (field_expression field: (_) @call)
    (parenthesized_expression (pointer_expression argument: [(identifier) @call (field_expression field: (_) @call)]))
  ]
  arguments: (_) @arguments)
