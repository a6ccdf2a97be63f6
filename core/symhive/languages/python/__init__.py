"""Python. An import is looked for in each folder that could be on `sys.path`."""
