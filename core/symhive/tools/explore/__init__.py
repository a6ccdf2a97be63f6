"""Tools for finding one's way around a repository."""
