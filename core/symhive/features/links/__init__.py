"""HTTP routes: their methods, full paths and handlers. docs/routes.md says what each framework gives."""
