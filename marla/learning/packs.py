"""Games in the form that the collectors read, and a shelf that keeps any number of them on disk."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

import chess
import numpy as np
from numpy.typing import NDArray

from marla.games.pgn import Game
from marla.games.replay import unpack_moves
from marla.learning.spill import Spill

Array: TypeAlias = NDArray[Any]

OPENING_PLIES = 10  # moves are matched from the next ply on
PLIES_IN_A_PACK = 32_000
MOST_BYTES_IN_MEMORY = 16 << 20
POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


class Lesson(NamedTuple):
    """A game, and for each of its plies whether it is to be studied."""

    game: Game
    wanted: Array


def plies_of(game: Game) -> Array:
    """How many plies came before each move. White moves at the even ones."""
    first = game.start.ply() if game.start_fen else 0
    return np.arange(first, first + len(game.packed_moves))


@dataclass(frozen=True)
class Pack:
    """Games laid end to end. A place is an index into `moves`."""

    moves: Array
    wanted: Array
    plies: Array  # for each place
    bounds: Array  # each game's first place, and then the end
    fens: list[str | None]
    points: Array  # White's in each game, or NaN
    labels: list[str]

    @classmethod
    def of(cls, lessons: list[_Packed]) -> Pack:
        moves, wanted, plies, fens, points, labels = zip(*lessons, strict=True)
        bounds = np.cumsum([0, *map(len, moves)])
        joined = (np.concatenate(part) for part in (moves, wanted, plies))
        return cls(next(joined), next(joined), next(joined), bounds, list(fens), np.array(points), list(labels))

    @property
    def nbytes(self) -> int:
        return self.moves.nbytes + self.wanted.nbytes + self.plies.nbytes + 150 * len(self.labels)

    def game_at(self, places: Array) -> Array:
        return np.searchsorted(self.bounds, places, side="right") - 1

    def only(self, places: Array) -> Pack:
        wanted = np.zeros_like(self.wanted)
        wanted[places] = True
        return replace(self, wanted=wanted)

    def games(self) -> Iterator[_Packed]:
        for game, span in enumerate(map(slice, self.bounds[:-1], self.bounds[1:])):
            yield (
                self.moves[span],
                self.wanted[span],
                self.plies[span],
                self.fens[game],
                self.points[game],
                self.labels[game],
            )

    def position(self, place: int) -> tuple[chess.Board, chess.Move]:
        """The game so far, and the move that was played."""
        game = int(self.game_at(np.asarray(place)))
        board = chess.Board(self.fens[game] or chess.STARTING_FEN)
        *before, played = unpack_moves(array("H", self.moves[self.bounds[game] : place + 1].tobytes()))
        for move in before:
            board.push(move)
        return board, played


_Packed: TypeAlias = tuple[Array, Array, Array, str | None, float, str]


class Shelf(Spill[Pack]):
    """Games, packed as they come. Call `pack_up` after the last."""

    def __init__(self, plies_in_a_pack: int = PLIES_IN_A_PACK) -> None:
        super().__init__(MOST_BYTES_IN_MEMORY)
        self.games = 0
        self.wanted = 0
        self._loose: list[_Packed] = []
        self._loose_plies = 0
        self._plies_in_a_pack = plies_in_a_pack

    @classmethod
    def of(cls, lessons: Iterable[Lesson], plies_in_a_pack: int = PLIES_IN_A_PACK) -> Shelf:
        shelf = cls(plies_in_a_pack)
        for lesson in lessons:
            shelf.add(lesson)
        return shelf.pack_up()

    def add(self, lesson: Lesson) -> None:
        game, moves = lesson.game, np.frombuffer(lesson.game.packed_moves, np.uint16)
        plies, points = plies_of(game).astype(np.uint32), POINTS.get(game.result, np.nan)
        self._add((moves, lesson.wanted, plies, game.start_fen, points, _label(game)))

    def some_games(self, positions: int, random: np.random.Generator) -> Shelf:
        """Games drawn by lot, as many as have about so many wanted positions."""
        if self.wanted <= positions:
            return self
        chosen = iter(drawn(max(1, self.games * positions // self.wanted), self.games, random))
        shelf = Shelf(self._plies_in_a_pack)
        for pack in self:
            for game in compress(pack.games(), chosen):
                shelf._add(game)
        return shelf.pack_up()

    def only(self, places: Iterable[Array]) -> Shelf:
        """The games that have these places, given for each pack, with no others wanted."""
        shelf = Shelf(self._plies_in_a_pack)
        for pack, some in zip(self, places, strict=True):
            for game in pack.only(some).games():
                if game[1].any():
                    shelf._add(game)
        return shelf.pack_up()

    def _add(self, game: _Packed) -> None:
        moves, wanted, *_ = game
        self._loose.append(game)
        self._loose_plies += len(moves)
        self.games += 1
        self.wanted += int(np.count_nonzero(wanted))
        if self._loose_plies >= self._plies_in_a_pack:
            self.pack_up()

    def pack_up(self) -> Shelf:
        if self._loose:
            self.append(Pack.of(self._loose))
            self._loose, self._loose_plies = [], 0
        return self


def drawn(count: int, total: int, random: np.random.Generator) -> Array:
    """For each of `total` things, whether it is one of the `count` that are drawn by lot."""
    chosen = np.zeros(total, bool)
    chosen[random.choice(total, min(count, total), replace=False)] = True
    return chosen


def _label(game: Game) -> str:
    players = " - ".join(game.tags.get(color, "?")[:60] for color in ("White", "Black"))
    year = game.tags.get("Date", "")[:4]
    return f"{players}, {year}" if year.isdecimal() else players
