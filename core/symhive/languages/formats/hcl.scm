; Named as Terraform refers to them: `aws_s3_bucket.logs` is `logs`, owned by its type.
(config_file (body
  (block . (identifier) . (string_lit (template_literal) @owner) . (string_lit) @name . (block_start) @body) @definition.key))
((block . (identifier) @_keyword . (string_lit) @name . (block_start) @body) @definition.variable
  (#any-of? @_keyword "variable" "output"))
((block . (identifier) @_keyword . (string_lit) @name . (block_start) @body) @definition.module
  (#eq? @_keyword "module"))
(block [(identifier) (string_lit)] @name . (block_start) @body) @definition.key
((block . (identifier) @_keyword (body (attribute . (identifier) @name) @definition.key))
  (#any-of? @_keyword "locals" "required_providers"))
(config_file (body (attribute . (identifier) @name) @definition.key))
(comment) @comment
