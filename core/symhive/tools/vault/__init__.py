"""Secrets that operators keep for the team."""
