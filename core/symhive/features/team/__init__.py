"""What agents who work in the same project need to know of each other."""
