"""How often each shipped piece of advice fires in masters' games, and how often they follow it.

It tells a textbook idea from everyday advice, which weights cannot: a rare maxim's weight is hardly fitted at all.
"""

import json
from functools import cache as memoized
from itertools import islice
from typing import NamedTuple

import chess

from marla.kernel.productions import Adviser
from marla.kernel.program import Program
from marla.kernel.record import Record
from marla.kernel.verdicts import moves_by_piece
from marla.rulebook import cache
from marla.rulebook.book import Rulebook
from marla.rulebook.entry import Entry

POSITIONS = 3_000
PLIES_APART = 7  # odd, so that both sides are to move


class Frequency(NamedTuple):
    """Counts over `POSITIONS` positions."""

    fired: int = 0  # the positions in which it signs a move
    moves: int = 0  # the moves that it signs
    played: int = 0  # those of them that were played


def frequencies(book: Rulebook, chunk: list[Entry]) -> list[list[Frequency]]:
    """For each maxim of the chunk, for each piece of its advice."""
    name = f"frequency-{cache.digest(cache.code_version(), *(maxim.note.fingerprint for maxim in chunk))}"
    stored = next(cache.copies(name), None)
    if stored is None:
        stored = cache.to_json(_count(book, chunk))
        cache.keep(name, stored)
    counts = (Frequency(*count) for count in json.loads(stored))
    return [list(islice(counts, len(maxim.note.advice))) for maxim in chunk]


def _count(book: Rulebook, chunk: list[Entry]) -> list[Frequency]:
    adviser = Adviser(Program([book.contents.tables.of(chunk, "traced advice")]))
    counts = [Frequency()] * sum(len(maxim.note.advice) for maxim in chunk)
    for record, move in _sample():
        for number, signed in moves_by_piece(adviser, record, 0, len(counts)).items():
            fired, moves, played = counts[number]
            counts[number] = Frequency(fired + 1, moves + len(signed), played + (move in signed))
    return counts


@memoized
def _sample() -> list[tuple[Record, chess.Move]]:
    from marla.rulebook.illustration import master_games

    sample: list[tuple[Record, chess.Move]] = []
    for number, game in enumerate(master_games()):
        board = game.start
        for ply, move in enumerate(game.moves):
            if (number + ply) % PLIES_APART == 0:
                sample.append((Record(board.copy(stack=2)), move))
            board.push(move)
        if len(sample) >= POSITIONS:
            break
    return sample[:POSITIONS]
