"""Ruby, with the Rails and RSpec macros that define methods."""
