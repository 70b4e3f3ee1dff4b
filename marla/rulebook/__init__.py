"""The Rulebook, and its two files on disk."""
