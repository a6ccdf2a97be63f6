"""Queue workers, their jobs, and the watcher."""
