"""`symhive review`: finds where a change starts, and a server that can review it."""
