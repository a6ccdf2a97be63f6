"""R. The files of a package share their names, and a script sees what it sources."""
