"""Formats that have an outline and no calls."""
