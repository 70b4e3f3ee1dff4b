"""After a move, the kernel sifts the replies by their squares before it tries any. At the root it tries them all."""

from itertools import islice

import pytest

import marla
from marla.resources import shipped

STRATEGIES = [
    "attack a piece",
    "attack a pawn with a piece at a loss",
    "defend a piece",
    "pin a piece",
    "pin a pawn",
    "uncover an attack on a piece",
    "give check safely",
]


@pytest.fixture(scope="module")
def boards():
    found = []
    for game in islice(marla.read_games(shipped("training") / "sample.pgn.zst"), 8):
        board = game.start
        for ply, move in enumerate(game.moves):
            board.push(move)
            if ply % 23 == 22:
                found.append(board.copy(stack=False))
    return found


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_reply_is_foreseen_exactly_when_it_is_there(boards, strategy):
    book, seen = marla.Rulebook.parse(""), set()
    for board in boards:
        foreseen = book.moves(f"allow your opponent to {strategy}", board)
        for move in board.legal_moves:
            after = board.copy()
            after.push(move)
            is_there = bool(book.moves(strategy, after))
            assert (move in foreseen) == is_there, (board.fen(), move)
            seen.add(is_there)
    assert seen == {True, False}
