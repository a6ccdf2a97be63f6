"""One shared code index for every AI agent, branch and repository of a team."""

__version__ = "0.2.0.dev0"
