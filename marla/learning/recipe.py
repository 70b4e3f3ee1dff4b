"""How each shipped weights file is fitted. `training/recipe.py` runs these steps on a folder of games."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from marla.files import write_text
from marla.games.pgn import Game
from marla.games.pgn.files import read_games
from marla.learning.executor import Executor
from marla.learning.model import Progress
from marla.learning.selection import Selection
from marla.learning.training import Training, train, trainable
from marla.rulebook.book import Rulebook
from marla.rulebook.entry import Entry
from marla.rulebook.locations import shipped_folder, shipped_path
from marla.rulebook.quick import QUICK_WEIGHTS, unasked
from marla.rulebook.weights_file import format_weights, weights_path

STYLES = {"tal": "Tal", "petrosian": "Tigran Petrosian"}
FIRST_YEAR = "2005"  # of the games that weigh the maxims: a third of them, and play as it is taught today
QUICK_GAMES = 12_000  # plenty for so few weights
KEPT_BACK = 5  # one of a player's games in this many is never trained on, so that his style can be tested


def style_games(path: Path, *, kept_back: bool) -> Iterator[Game]:
    return (game for number, game in enumerate(read_games(path)) if (number % KEPT_BACK == 0) == kept_back)


@dataclass
class Recipe:
    executor: Executor
    progress: Progress
    most_games: int | None = None  # for the primer and the standard maxims

    def valuations(self, games: Iterable[Game]) -> Training:
        book = Rulebook.load("valuations")
        # Masters resign before the elementary mates, so those keep their written weights.
        entries = [entry for entry in trainable(book, valuations=True) if "mates.maxims" not in entry.source.file]
        return self._fit(book, entries, games, weights_path(shipped_path("valuations")))

    def quick(self, games: Iterable[Game]) -> Training:
        standard = Rulebook.standard()
        book = standard.without(unasked(standard.contents))
        return self._fit(book, book.maxims, islice(games, QUICK_GAMES), shipped_folder() / QUICK_WEIGHTS)

    def maxims(self, name: str, games: Iterable[Game]) -> Training:
        book = Rulebook.load(name)
        recent = (game for game in games if FIRST_YEAR <= game.tags.get("Date", "")[:4] <= "9999")
        return self._fit(book, book.maxims, islice(recent, self.most_games), weights_path(shipped_path(name)))

    def style(self, name: str, pgn: Path) -> Training:
        # Without its weights, a style is the standard rulebook and a few untrained maxims.
        book, games = Rulebook.parse(shipped_path(name).read_text(encoding="utf-8")), style_games(pgn, kept_back=False)
        # The habits' tables stay the masters': one player's games are too few for them.
        primer = {maxim.name for maxim in Rulebook.load("primer").maxims}
        fitted = [maxim for maxim in book.maxims if maxim.own or maxim.name in primer]
        return self._fit(book, fitted, games, weights_path(shipped_path(name)), STYLES[name])

    def _fit(
        self, book: Rulebook, entries: Sequence[Entry], games: Iterable[Game], path: Path, player: str | None = None
    ) -> Training:
        """Fits afresh, or for a player on top of the masters' weights, and writes the result."""
        examples = Selection(player).examples(games)
        training = train(book, entries, examples, self.executor, self.progress, afresh=not player)
        write_text(path, format_weights(training.book.weights.merged_into({}, training.tested if player else entries)))
        return training
