"""Turns one blob into one shard."""
