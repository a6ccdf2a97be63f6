"""Which test files a change can affect, and the command that runs them."""
