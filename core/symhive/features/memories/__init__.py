"""What agents ask symhive to keep: the team's memories, and each key's working states."""
