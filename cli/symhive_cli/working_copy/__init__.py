"""Keeps a checkout's working copy on a team's server up to date. Nothing here parses code."""
