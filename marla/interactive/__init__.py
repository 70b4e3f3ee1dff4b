"""A game and a teaching dialogue. Each takes an input and returns events, and neither prints nor blocks."""
