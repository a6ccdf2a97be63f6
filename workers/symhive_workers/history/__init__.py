"""Reads git for the history tools."""
