(table [(bare_key) (dotted_key) (quoted_key)] @name . "]" . (_)? @body) @definition.key
(table_array_element [(bare_key) (dotted_key) (quoted_key)] @name . "]]" . (_)? @body) @definition.key
(pair . (_) @name) @definition.key
(comment) @comment
