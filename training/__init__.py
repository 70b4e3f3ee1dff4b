"""The sample games, and the recipe for every shipped weight."""
