"""The tools, one typed function each, and the registry that every interface is derived from."""
