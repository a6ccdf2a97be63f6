"""Perl. Packages are found by name, and are classes by custom alone."""
