"""Which folders are one project: a folder before and after a move, and the worktrees of one checkout."""
