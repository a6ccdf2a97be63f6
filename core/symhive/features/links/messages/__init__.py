"""Tasks, events and topics: the two ends of each, and the matcher that joins them. docs/links.md lists what is read."""
