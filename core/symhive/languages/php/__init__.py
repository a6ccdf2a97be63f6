"""PHP. Where the code gives no type, its docblocks are read."""
