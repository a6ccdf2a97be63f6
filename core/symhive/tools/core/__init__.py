"""The tools that every agent is offered."""
