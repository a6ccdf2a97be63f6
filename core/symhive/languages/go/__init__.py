"""Go. A folder is a package, and a type implements an interface by having its methods."""
