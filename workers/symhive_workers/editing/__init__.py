"""The one path by which files are changed: find, splice, check, write."""
