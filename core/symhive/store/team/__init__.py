"""What the agents of a project tell each other. Each record names its repository, whose keys alone may see it."""
