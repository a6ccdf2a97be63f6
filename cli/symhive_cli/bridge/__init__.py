"""`symhive mcp`, which relays MCP from stdio to the shared service. It avoids the SDK, which is slow to load."""
