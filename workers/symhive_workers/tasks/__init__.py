"""What workers run. Each module here is found and loaded by `registry.all_tasks`."""
