"""Learning from games: fitting weights, scoring, evidence and discovery."""
