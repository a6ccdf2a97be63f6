"""C and C++, which call each other and share their headers."""
