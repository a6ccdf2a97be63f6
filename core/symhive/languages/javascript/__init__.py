"""JavaScript, TypeScript and TSX, which import each other and share most of their query."""
