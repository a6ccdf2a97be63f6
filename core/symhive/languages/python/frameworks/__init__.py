"""What libraries of Python hand back, each in a file of its own."""
