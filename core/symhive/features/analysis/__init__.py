"""Questions about a whole repository, such as which code is dead and which is called most."""
