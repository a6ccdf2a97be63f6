"""What can be read from one file and its shard, knowing no other file. Extraction and the resolver share it."""
