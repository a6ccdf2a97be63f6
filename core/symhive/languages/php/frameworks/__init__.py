"""What libraries of PHP hand back, each in a file of its own."""
