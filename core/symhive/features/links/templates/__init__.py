"""Links from templates to the methods, properties, filters, tags, helpers and components that they use.

No grammar reads a template, and indexing does nothing for one. When a question comes, `template.py` reads the few
templates that hold the name, by the patterns of their engine. `rendering.py` finds the code that renders each, and
`variables.py` follows a template's variables back to that code, where the resolver knows their types.
"""
