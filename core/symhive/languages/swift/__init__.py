"""Swift. Argument labels are part of a function's name, and a target's files share all names."""
