"""Reads the routes that a file declares.

The same readers run twice. Extraction runs them on one file alone, and makes each route a symbol of its shard.
A server runs them again on a whole view (`features/links`), where other files add prefixes and handlers. The two
differ only in their `Lookups`: the readers never follow a name themselves.
"""
