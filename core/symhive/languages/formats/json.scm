(pair key: (_) @name value: [(object) (array)] @body) @definition.key
(pair key: (_) @name value: [(string) (number) (true) (false) (null)]) @definition.key
(comment) @comment
