"""The packages that a project uses, at the versions that are installed. `outside.py` is what features ask."""
