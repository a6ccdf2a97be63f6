"""What libraries of Java hand back, each in a file of its own."""
