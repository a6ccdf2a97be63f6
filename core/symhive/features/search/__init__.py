"""Ranking and text search over a view."""
