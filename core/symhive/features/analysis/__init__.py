"""Questions about a whole repository. Each is a generator that pauses between files, so others can run."""
