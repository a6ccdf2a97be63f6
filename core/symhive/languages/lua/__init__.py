"""Lua. Modules and classes are tables, so both are known by custom alone."""
