; A function that a call wraps, as in `const save = debounce(() => {})`. These come first, so that they win.
((variable_declarator
  name: (identifier) @name
  value: (call_expression arguments: (arguments . [(arrow_function) (function_expression) (call_expression)] @body)) @value) @definition.function
  (#set! read "wrapped_function"))
((pair
  key: [(property_identifier) (string)] @name
  value: (call_expression arguments: (arguments . [(arrow_function) (function_expression) (call_expression)] @body)) @value) @definition.method
  (#set! read "wrapped_function"))
((assignment_expression
  left: (member_expression object: (_) @_exports property: (property_identifier) @name)
  right: (call_expression arguments: (_) @body) @value) @definition.function
  (#match? @_exports "^(module\\s*[.]\\s*)?exports$") (#set! tags "hidden") (#set! read "wrapped_function"))
((export_statement "default" @name value: (call_expression arguments: (_) @body) @value) @definition.function
  (#set! tags "hidden") (#set! read "wrapped_function"))
