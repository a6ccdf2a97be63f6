"""One file for each framework or broker. The descriptions that they hold are discovered automatically."""
