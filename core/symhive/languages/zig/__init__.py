"""Zig. A file is a struct, and a type is a value that a constant holds."""
