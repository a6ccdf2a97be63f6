"""What a server holds while it runs: loaded views, freshness, the catalogue and each call."""
