"""Making a book: each game votes for its moves, the more so when it is recent, successful and by a strong player."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import chess
import numpy as np
from numpy.typing import NDArray

from marla.games.book.keys import write_line
from marla.games.book.reading import BONUS_MARK, MAX_BONUS
from marla.games.pgn import Game

# What a game that gives no year or rating is taken to have, and the differences that double a vote.
USUAL_YEAR, YEARS_TO_DOUBLE = 2000, 20
USUAL_RATING, RATING_TO_DOUBLE = 2200, 200
LOSERS_VOTE = 0.1
"""Against 1 for a win. A move is not refuted by one lost game."""
GAMES_FOR_HALF_BONUS = 3

_WHITES_POINTS = {"1-0": 1.0, "0-1": 0.0}
_HEAVIEST = 0xFFFF
_GAMES_A_BATCH = 20_000
_TALLY = np.dtype([("key", "u8"), ("move", "u2"), ("games", "u4"), ("points", "f4"), ("votes", "f4")], align=True)
_ENTRY = np.dtype([("key", ">u8"), ("move", ">u2"), ("weight", ">u2"), ("learn", ">u4")])

Rows = NDArray[np.void]


@dataclass(frozen=True)
class BuiltBook:
    content: bytes
    positions: int
    moves: int
    extended_moves: int


def build_book(games: Iterable[Game], plies: int, min_games: int, min_extended: int) -> BuiltBook:
    """A move of `min_games` games is played on trust, and one of `min_extended` earns a bonus in the search."""
    tallies = np.zeros(0, _TALLY)
    for batch in _batches(games, plies):
        tallies = _merged(np.concatenate([tallies, batch]))
    entries = _entries(tallies, min_games)[tallies["games"] >= min(min_games, min_extended)]
    entries = entries[(entries["weight"] > 0) | (entries["learn"] > BONUS_MARK)]
    # Other programs expect a position's heaviest move first.
    entries = entries[np.lexsort((_HEAVIEST - entries["weight"], entries["key"]))]
    trusted = int(np.count_nonzero(entries["weight"]))
    return BuiltBook(entries.tobytes(), len(np.unique(entries["key"])), trusted, len(entries) - trusted)


def _batches(games: Iterable[Game], plies: int) -> Iterator[Rows]:
    remaining = iter(games)
    while batch := [_tallies(game, plies).tobytes() for game in islice(remaining, _GAMES_A_BATCH)]:
        yield np.frombuffer(b"".join(batch), _TALLY)


def _tallies(game: Game, plies: int) -> Rows:
    line = game.packed_moves[:plies]
    start = game.start if game.start_fen else None
    rows = np.zeros(len(line), _TALLY)
    write_line(start, line, rows["key"], rows["move"])
    rows["games"] = 1
    first_mover = start.turn if start else chess.WHITE
    for first_ply, color in enumerate((first_mover, not first_mover)):
        points = _WHITES_POINTS.get(game.result, 0.5)
        points = points if color == chess.WHITE else 1 - points
        rows["points"][first_ply::2] = points
        rows["votes"][first_ply::2] = max(points, LOSERS_VOTE) * _authority(game, color)
    if len(set(rows["key"].tolist())) < len(rows):
        # A game that repeats a position votes there once.
        return rows[np.unique(rows["key"], return_index=True)[1]]
    return rows


def _authority(game: Game, color: chess.Color) -> float:
    digits = (game.tags.get("Date") or game.tags.get("UTCDate", ""))[:4]
    year = int(digits) if digits.isdecimal() and 1400 < int(digits) < 2200 else USUAL_YEAR
    rating = min(game.rating(color) or USUAL_RATING, 4000)
    return float(2 ** ((year - USUAL_YEAR) / YEARS_TO_DOUBLE + (rating - USUAL_RATING) / RATING_TO_DOUBLE))


def _merged(rows: Rows) -> Rows:
    """One row for each position and move, in order of key."""
    rows = rows[np.lexsort((rows["move"], rows["key"]))]
    starts = np.flatnonzero(_changes(rows["key"]) | _changes(rows["move"]))
    merged = rows[starts]
    for column in ("games", "points", "votes"):
        merged[column] = np.add.reduceat(rows[column], starts)
    return merged


def _changes(column: NDArray[np.generic]) -> NDArray[np.bool_]:
    changes = np.ones(len(column), bool)
    changes[1:] = column[1:] != column[:-1]
    return changes


def _entries(tallies: Rows, min_games: int) -> Rows:
    is_first = _changes(tallies["key"])
    votes, games = tallies["votes"], tallies["games"]
    share = votes / np.maximum.reduceat(votes, np.flatnonzero(is_first))[np.cumsum(is_first) - 1]
    # The full bonus is for a position's favorite move, played often, that has scored at least half the points.
    confidence = games / (games + GAMES_FOR_HALF_BONUS)
    success = np.minimum(1, 2 * tallies["points"] / games)
    entries = np.zeros(len(tallies), _ENTRY)
    entries["key"], entries["move"] = tallies["key"], tallies["move"]
    entries["weight"] = np.where(games >= min_games, np.ceil(_HEAVIEST * share), 0)
    entries["learn"] = BONUS_MARK + np.rint(MAX_BONUS * share * confidence * success).astype(np.uint32)
    return entries
