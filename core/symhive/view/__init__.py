"""A server's in-memory read model of one snapshot."""
