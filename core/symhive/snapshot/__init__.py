"""One generation of a repository, which never changes once it is made."""
