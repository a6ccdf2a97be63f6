"""One shared code index for every AI agent, branch and repository of a team."""

__version__ = "0.1.0"
