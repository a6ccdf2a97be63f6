"""From one file's bytes to its shard."""
