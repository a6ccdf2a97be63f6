"""Solidity. A file sees what it imports, and all that those files import."""
