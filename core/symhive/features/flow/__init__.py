"""How control gets from one place to another: paths between symbols, and flows down to storage."""
