"""What an edit is, and which names a rename changes. Nothing here touches a file."""
