"""Making a book: each game votes for its moves, the more so when it is recent, successful and by a strong player."""

from collections.abc import Iterable
from dataclasses import dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from marla.games.book.keys import tally_line, tally_move
from marla.games.book.reading import BONUS_MARK, MAX_BONUS
from marla.games.pgn import Game
from marla.games.pgn.variations import Step, read_variations
from marla.games.replay import Node

# What a game that gives no year or rating is taken to have, and the differences that double a vote.
USUAL_YEAR, YEARS_TO_DOUBLE = 2000, 20
USUAL_RATING, RATING_TO_DOUBLE = 2200, 200
LOSERS_VOTE = 0.1
"""A winner's vote is 1. A move is not refuted by one lost game."""
GAMES_FOR_HALF_BONUS = 3

_WHITES_POINTS = {"1-0": 1.0, "0-1": 0.0}
_HEAVIEST = 0xFFFF
_BATCH_BYTES = 12_000_000
_BAD_MARKS = {"?", "??", "$2", "$4"}
_TALLY = np.dtype([("key", "u8"), ("move", "u2"), ("games", "u4"), ("points", "f4"), ("votes", "f4")], align=True)
_ENTRY = np.dtype([("key", ">u8"), ("move", ">u2"), ("weight", ">u2"), ("learn", ">u4")])

Rows = NDArray[np.void]


@dataclass(frozen=True)
class BuiltBook:
    content: bytes
    positions: int
    moves: int
    extended_moves: int
    unread_variations: int
    """The number of variations with a move that could not be read, which were taken only as far as that move."""


def build_book(games: Iterable[Game], plies: int, min_games: int, min_extended: int) -> BuiltBook:
    """A move of `min_games` games is played on trust, and one of `min_extended` earns a bonus in the search."""
    tallies, batch, unread = np.zeros(0, _TALLY), bytearray(), 0
    for game in games:
        unread += _vote(game, plies, batch)
        # Batches grow with the book, or sorting it again for each would take quadratic time.
        if len(batch) > max(_BATCH_BYTES, tallies.nbytes // 2):
            tallies, batch = _merged(tallies, batch), bytearray()
    tallies = _merged(tallies, batch)
    entries = _entries(tallies, min_games)[tallies["games"] >= min(min_games, min_extended)]
    entries = entries[(entries["weight"] > 0) | (entries["learn"] > BONUS_MARK)]
    # Other programs expect a position's heaviest move first.
    entries = entries[np.lexsort((_HEAVIEST - entries["weight"], entries["key"]))]
    trusted = int(np.count_nonzero(entries["weight"]))
    return BuiltBook(entries.tobytes(), len(np.unique(entries["key"])), trusted, len(entries) - trusted, unread)


def _vote(game: Game, plies: int, batch: bytearray) -> int:
    """Adds a game's tallies to the batch. Returns how many of its variations could not be read to their end."""
    start = Node(game.start if game.start_fen else None)
    white, black = _vote_weights(game)
    points = _WHITES_POINTS.get(game.result, 0.5)
    credits = (points, max(points, LOSERS_VOTE) * white), (1 - points, max(1 - points, LOSERS_VOTE) * black)
    counted = tally_line(start, game.packed_moves[:plies], credits, batch)
    if not game.note_spans:
        return 0
    # The game's result says nothing of a move that was not played.
    credits = (0.5, 0.5 * white), (0.5, 0.5 * black)
    unread = 0
    for variation in read_variations(game, plies).values():
        unread += sum(ply - start.ply < plies for ply in variation.unread)
        for step in variation.parts:
            if isinstance(step, Step) and step.before.ply - start.ply < plies and _BAD_MARKS.isdisjoint(step.notes):
                tally_move(step.before, step.after, credits, batch, counted)
    return unread


def _vote_weights(game: Game) -> list[float]:
    """The weights of White's and Black's votes, by the game's year and their ratings."""
    digits = (game.tags.get("Date") or game.tags.get("UTCDate", ""))[:4]
    year = int(digits) if digits.isdecimal() and 1400 < int(digits) < 2200 else USUAL_YEAR
    recency = (year - USUAL_YEAR) / YEARS_TO_DOUBLE
    return [
        2 ** (recency + (min(game.rating(color) or USUAL_RATING, 4000) - USUAL_RATING) / RATING_TO_DOUBLE)
        for color in (chess.WHITE, chess.BLACK)
    ]


def _merged(tallies: Rows, batch: bytearray) -> Rows:
    """One row for each position and move, in order of key."""
    rows = np.concatenate([tallies, np.frombuffer(batch, _TALLY)])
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
