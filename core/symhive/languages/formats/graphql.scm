(object_type_definition (name) @name (fields_definition)? @body) @definition.class
(object_type_extension (name) @name (fields_definition)? @body) @definition.class
(input_object_type_definition (name) @name (input_fields_definition)? @body) @definition.class
(interface_type_definition (name) @name (fields_definition)? @body) @definition.interface
(enum_type_definition (name) @name (enum_values_definition)? @body) @definition.enum
(enum_value_definition (enum_value) @name) @definition.constant
(union_type_definition (name) @name) @definition.type
(scalar_type_definition (name) @name) @definition.type
(field_definition (name) @name) @definition.field
(input_fields_definition (input_value_definition (name) @name) @definition.field)
(operation_definition (name) @name (selection_set) @body) @definition.key
(fragment_definition (fragment_name) @name (selection_set) @body) @definition.key
(comment) @comment
