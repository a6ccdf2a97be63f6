"""Tools for the team's memory and an agent's working state."""
