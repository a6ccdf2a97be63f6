"""What libraries of Ruby hand back, each in a file of its own."""
