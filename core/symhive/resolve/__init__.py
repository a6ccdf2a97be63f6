"""The resolver: what a name refers to, and who refers to a symbol."""
