"""What libraries of JavaScript hand back, each in a file of its own."""
