"""What is known of one file, and the description of a language."""
