"""Matches between rulebooks, sets of options and other engines."""
