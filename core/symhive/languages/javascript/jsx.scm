((jsx_opening_element name: [(identifier) @call (member_expression property: (_) @call)]) (#match? @call "^[A-Z]"))
((jsx_self_closing_element name: [(identifier) @call (member_expression property: (_) @call)]) (#match? @call "^[A-Z]"))
(jsx_text) @string
(jsx_attribute . (property_identifier) @label)
; Returned markup has no known type. Saying so lets an edit inside it keep the file's interface.
((return_statement
  [(jsx_element) (jsx_self_closing_element) (parenthesized_expression [(jsx_element) (jsx_self_closing_element)])] @typed)
  (#set! prefix "1"))
