"""The coach explains positions, annotates games, reports on a player and finds positions. It prints nothing."""
