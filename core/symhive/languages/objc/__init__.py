"""Objective-C. It is C with classes, whose methods are named by the first word of their selector."""
