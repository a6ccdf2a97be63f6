"""Git hosts. `host.py` is the interface, and each kind of host has a file that says how its API and webhooks differ."""
