"""The rules of chess: bitboards, positions, legal moves and static exchanges."""
