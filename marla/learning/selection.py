"""Selects the players whose moves become examples, and the games to hold out."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

import chess
import numpy as np

from marla.errors import InputError
from marla.games.pgn import Game
from marla.learning.dataset import OPENING_PLIES, Example, plies_of
from marla.text import excerpt

MAX_NAMES_KEPT = 100_000
_NAME_TAGS = {chess.WHITE: "White", chess.BLACK: "Black"}


class Selection:
    """The moves, from ply 11 on, of the players who have this name and at least this rating."""

    def __init__(self, player: str | None = None, min_elo: int | None = None) -> None:
        if player is not None and not _words(player):
            raise InputError(f"{excerpt(player)} is not the name of a player.")
        self.player, self.min_elo = player, min_elo
        self.matched: Counter[str] = Counter()  # games, by the name as they spell it
        self._others: Counter[str] = Counter()
        self._rated_enough = False

    def examples(self, games: Iterable[Game]) -> Iterator[Example]:
        """Yields the games that have selected moves, and raises InputError at the end if there was none."""
        found = False
        for game in games:
            plies = plies_of(game)
            wanted = np.where(plies % 2, self.studies(game, chess.BLACK), self.studies(game, chess.WHITE))
            wanted &= plies >= OPENING_PLIES
            if wanted.any():
                found = True
                yield Example(game, wanted)
        if not found:
            raise InputError(self.why_none())

    def studies(self, game: Game, color: chess.Color) -> bool:
        if self.player is not None:
            name = game.tags.get(_NAME_TAGS[color], "")[:200]
            if not _is_called(name, self.player):
                if len(self._others) < MAX_NAMES_KEPT and _words(name):
                    self._others[name] += 1
                return False
            self.matched[name] += 1
        if self.min_elo and (game.rating(color) or 0) < self.min_elo:
            return False
        self._rated_enough = True
        return True

    def why_none(self) -> str:
        if self.player is not None and not self.matched:
            nearest = ", ".join(map(excerpt, self._nearest_names(self.player)))
            offer = f"The nearest names are {nearest}." if nearest else "They name no players."
            return f"No player in these games is called {excerpt(self.player)}. {offer}"
        if not self._rated_enough:
            who = "a player" if self.player is None else excerpt(self.player)
            return f"No game has {who} rated {self.min_elo} or more. A player with no Elo tag is left out."
        return f"No game is long enough to use: moves count from ply {OPENING_PLIES + 1} on."

    def _nearest_names(self, asked: str) -> list[str]:
        def likeness(name: str) -> tuple[float, int]:
            ratios = (max(_likeness(word, other) for other in _words(name)) for word in _words(asked))
            return sum(ratios), self._others[name]

        return sorted(self._others, key=likeness, reverse=True)[:3]


def is_held_out(number: int) -> bool:
    """A few games need a large share held out to judge by, and a great many only a small one."""
    return number % (4 if number < 40 else 10 if number < 3_000 else 50) == 1


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    letters = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return tuple(re.findall(r"[^\W_]+", letters.casefold()))


@lru_cache(maxsize=4096)
def _likeness(word: str, other: str) -> float:
    return difflib.SequenceMatcher(None, word, other).ratio()


def _is_called(name: str, asked: str) -> bool:
    """Tests that each word asked for is in the name, in any order. If one is there in full, others may be initials."""
    words, wanted = _words(name), _words(asked)
    whole = {word for word in wanted if word in words}
    if words != wanted and not any(len(word) > 1 for word in whole):
        return False
    rest = [word for word in words if word not in whole]
    return all(word in whole or any(word == other[0] or word[0] == other for other in rest) for word in wanted)
