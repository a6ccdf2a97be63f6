"""`symhive mcp`: MCP over stdio, carried to the shared service. Without the SDK, which is slow to load."""
