"""Elixir. A call goes by module, name and number of arguments, never by a receiver's type."""
