"""MARLA, the chess player that you teach in English."""
