(block_mapping_pair key: (_) @name value: (block_node)? @body) @definition.key
(flow_pair key: (_) @name) @definition.key
(comment) @comment
