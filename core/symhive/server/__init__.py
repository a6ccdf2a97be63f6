"""From a request to a tool, the same way for every interface."""
