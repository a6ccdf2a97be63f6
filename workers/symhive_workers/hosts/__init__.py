"""A worker's dealings with git hosts: their tokens, their APIs, the owners that are followed, and pull requests."""
