"""Reading PGN: `scanner` finds each game's tags and words, `reading` makes a game of them or says why not."""

from marla.games.pgn.files import read_games
from marla.games.pgn.game import Game, Skip

__all__ = ["Game", "Skip", "read_games"]
