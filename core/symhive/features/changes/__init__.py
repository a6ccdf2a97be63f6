"""What changed between two versions of some files, and what that may break. It never runs git."""
