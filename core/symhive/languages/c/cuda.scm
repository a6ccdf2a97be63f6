; A kernel's launch, which preprocessor.py writes as two calls: `kernel(\t\tblocks, threads  )(data)`.
((call_expression
  function: (call_expression function: [(identifier) (qualified_identifier) (template_function)] @call arguments: (_) @_launch)
  arguments: (_) @arguments)
  (#match? @_launch "^[(]\t\t") (#set! read "callee"))
