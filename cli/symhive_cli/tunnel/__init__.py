"""Reaching a server that listens only on its own machine, through the system's ssh."""
