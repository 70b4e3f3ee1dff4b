"""Choosing a move: search settings, the clock, the book and the tablebases; and matches."""
