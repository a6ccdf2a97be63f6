"""The `team` toolset: presence, claims, messages and tasks."""
