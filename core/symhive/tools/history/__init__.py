"""Tools about what changed, and who changed it."""
