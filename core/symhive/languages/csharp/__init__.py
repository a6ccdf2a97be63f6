"""C#. Extension methods, attributes and a project file's usings have rules of their own."""
