(field_definition
  property: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
((field_definition property: (_) @name value: (call_expression arguments: (_) @body) @value) @definition.method
  (#set! read "wrapped_function"))
(field_definition property: (_) @name value: (_)? @value) @definition.field
(class_heritage (_) @base)

(formal_parameters [(identifier) (object_pattern) (array_pattern)] @parameter)
(formal_parameters (assignment_pattern left: (_) @parameter right: (_) @value))
((formal_parameters (rest_pattern (_) @parameter)) (#set! variadic "list"))
