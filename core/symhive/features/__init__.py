"""What each feature works out from a view. None of it knows Redis or a transport."""
