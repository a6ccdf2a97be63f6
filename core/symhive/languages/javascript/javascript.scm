(field_definition
  property: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
((field_definition property: (_) @name value: (call_expression arguments: (_) @body) @value) @definition.method
  (#set! read "wrapped_function"))
(field_definition property: (_) @name value: (class !name body: (_) @body)) @definition.class
(field_definition property: (_) @name value: (_)? @value) @definition.field
(class_heritage (_) @base)

; The owner is itself a member: `shapes.Circle.prototype.area` or `shapes.tools.scale`.
((assignment_expression
  left: (member_expression
    object: [
      (member_expression object: (member_expression property: (_) @owner) property: (_) @_prototype)
      (member_expression property: (_) @owner)
    ]
    property: (property_identifier) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
  (#eq? @_prototype "prototype") (#not-match? @owner "^(prototype|exports)$"))

; `var app = exports = module.exports = {}`
((variable_declarator
  name: (identifier) @name
  value: [(assignment_expression left: (member_expression) @_exports) (assignment_expression right: (assignment_expression left: (_) @_exports))]) @import
  (#match? @_exports "^(module\\s*[.]\\s*)?exports$") (#set! alias "default") (#set! tags "export"))

; Classes that are made of a function and its prototype
((assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @owner property: (_) @_prototype) property: (_) @name)
  right: [(identifier) (member_expression) (call_expression) (new_expression)] @value) @definition.field
  (#eq? @_prototype "prototype") (#not-eq? @name "constructor"))
((assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @_prototype)
  right: [(object) (new_expression) (call_expression)] @extension)
  (#eq? @_prototype "prototype"))
((assignment_expression
  left: (member_expression object: (identifier) property: (_) @_prototype)
  right: [
    (new_expression constructor: (_) @base)
    (call_expression arguments: (arguments . (member_expression object: (_) @base property: (_) @_prototype)))
  ])
  (#eq? @_prototype "prototype"))
; `util.inherits(A, B)`, `Object.setPrototypeOf(A.prototype, B.prototype)` and `Object.assign(A.prototype, {...})`
((program (expression_statement (call_expression
  function: (_) @_how
  arguments: (arguments . [(identifier) @owner (member_expression object: (identifier) @owner)] . [(object) (identifier) (member_expression)] @extension .) @_given)))
  (#match? @_how "(^|[.])(inherits|assign|extend|setPrototypeOf)$") (#match? @_given "^[(]\\s*(\\w+[.]prototype\\s*,|[A-Z]\\w*\\s*,\\s*[\\w.]+\\s*[)])"))
((program (expression_statement (call_expression function: (_) @_how arguments: (arguments . [(identifier) (member_expression)] . [(identifier) (member_expression)] @base .))))
  (#match? @_how "(^|[.])(inherits|setPrototypeOf)$"))

(formal_parameters [(identifier) (object_pattern) (array_pattern)] @parameter)
(formal_parameters (assignment_pattern left: (_) @parameter right: (_) @value))
((formal_parameters (rest_pattern (_) @parameter)) (#set! variadic "list"))
