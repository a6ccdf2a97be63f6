"""Rules that everything shares: errors, limits, settings, text, privacy and git."""
