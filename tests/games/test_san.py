import random
from array import array

import chess
import pytest

from marla.games.san import fen_at, replayed, sans
from marla.kernel.record import Record

STARTS = [
    chess.STARTING_FEN,
    "r3k2r/pPpp1ppp/8/3Pp3/8/8/PpP2PPP/R3K2R w KQkq e6 0 12",
    "6k1/8/8/8/Q6Q/8/8/Q3K2Q w - - 0 1",
    "n1n1k3/8/n1n5/8/8/N1N5/4r3/N1N1K3 w - - 0 1",
]


@pytest.mark.parametrize("start", STARTS)
def test_fen_and_san_agree_with_python_chess(start):
    chance = random.Random(1)
    for _ in range(8):
        board = chess.Board(start)
        fens, moves = [board.fen()], []
        while len(moves) < 80 and (legal := list(board.legal_moves)):
            moves.append(board.san_and_push(chance.choice(legal)))
            fens.append(board.fen())
        record = Record(board)
        assert sans(record) == moves
        assert [fen_at(record, ply) for ply in range(len(fens))] == fens


def test_a_ply_outside_the_game_is_refused():
    with pytest.raises(IndexError):
        fen_at(Record(), 1)


def test_a_packed_move_that_is_illegal_is_refused():
    with pytest.raises(ValueError, match="ply 1"):
        replayed(None, array("H", [0xFFFF]))
