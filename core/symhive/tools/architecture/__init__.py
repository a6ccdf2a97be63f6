"""Tools about the shape of a whole repository."""
