"""Names, text, words and importance: built as files, opened by servers, and kept current in memory."""
