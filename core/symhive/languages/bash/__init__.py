"""Bash and its kin. A function is global to all the files that are sourced together."""
