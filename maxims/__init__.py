"""The shipped rulebooks and their weights."""
