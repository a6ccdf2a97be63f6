"""Vue and Svelte files, read as TypeScript. The markup is the function that the file exports by default."""
