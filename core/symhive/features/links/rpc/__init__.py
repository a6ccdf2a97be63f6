"""Calls that a schema describes: gRPC, GraphQL and OpenAPI. docs/links.md lists what is read."""
