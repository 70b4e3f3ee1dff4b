"""MARLA, the chess player that you teach in English."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from marla.games.pgn import read_games
    from marla.language.problems import LanguageError
    from marla.player.player import Player
    from marla.rulebook.book import Rulebook

__all__ = ["LanguageError", "Player", "Rulebook", "read_games"]

# Each name is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "LanguageError": "marla.language.problems",
    "Player": "marla.player.player",
    "Rulebook": "marla.rulebook.book",
    "read_games": "marla.games.pgn",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
