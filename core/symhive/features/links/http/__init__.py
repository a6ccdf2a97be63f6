"""Calls over HTTP: the requests that a repository sends, and the routes they reach. docs/links.md has the rules."""
