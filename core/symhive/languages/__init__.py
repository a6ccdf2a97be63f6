"""One folder a language: a query in the shared capture vocabulary, and what a query cannot say."""
