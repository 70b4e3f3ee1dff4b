"""The coach: explanations, annotated games, report cards, searches of games, and a game against a person."""
