"""Calls over HTTP: the requests that a repository sends, and the routes that they reach. docs/links.md has the rules."""
