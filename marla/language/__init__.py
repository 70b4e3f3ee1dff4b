"""English to meaning."""
