"""One file for each family of GraphQL servers. The descriptions that they hold are discovered automatically."""
