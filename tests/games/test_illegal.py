import random

import chess
import pytest

from marla.errors import InputError
from marla.games.illegal import read_move, refusal

START = chess.STARTING_FEN
CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"


@pytest.mark.parametrize(
    ("fen", "text", "cause"),
    [
        ("4k3/8/8/8/1b6/2N5/8/4K3 w - - 0 1", "Nd5", "the knight is pinned to your king by the bishop on b4"),
        ("4k3/8/8/8/1b6/2N5/8/4K3 w - - 0 1", "c3d5", "the knight is pinned to your king"),
        ("4k3/8/8/8/1b6/8/7P/4K3 w - - 0 1", "h3", "your king is in check from the bishop on b4"),
        ("3rk3/8/8/8/8/8/8/4K3 w - - 0 1", "Kd1", "your king would be in check from the rook on d8"),
        ("8/8/8/K2pP2r/8/8/8/7k w - d6 0 2", "exd6", "it would leave your king in check from the rook on h5"),
        (START, "Bc4", "the pawn on e2 is in the way"),
        (START, "bc4", "there is nothing to capture|cannot move"),
        (START, "bg5", "the pawn on d2 is in the way"),
        (START, "Nd2", "your own pawn is on d2"),
        (START, "Ng1", "your knight is on g1 already"),
        (START, "Nd4", "no knight of yours can move to d4"),
        (START, "e5", "the pawn on e2 cannot move to e5"),
        (START, "exd3", "there is nothing to capture on d3"),
        (START, "e7e5", "the pawn on e7 is not yours"),
        (START, "e4e5", "you have no man on e4"),
        (START, "e4=Q", "only a pawn that reaches the last rank"),
        (START, "O-O", "the bishop on f1 and the knight on g1 are in the way"),
        (START, "e1g1", "are in the way"),
        ("4k3/8/8/8/4p3/4P3/8/4K3 w - - 0 1", "e4", "the pawn on e4 is in the way"),
        ("7k/4P3/8/8/8/8/8/4K3 w - - 0 1", "e8=K", "a pawn becomes a queen"),
        (CASTLING, "Qd4", "you have no queen"),
        (CASTLING, "d4", "you have no pawn on the d-file"),
        (CASTLING, "Rcd1", "you have no rook on the c-file"),
        (CASTLING, "Kg1", "write O-O"),
        (CASTLING.replace("KQkq", "Qkq"), "0-0", "has moved"),
        ("4kr2/8/8/8/8/8/8/4K2R w K - 0 1", "o-o", "your king would be in check on f1 from the rook on f8"),
        ("r3k3/8/8/8/8/8/8/4RK2 b q - 0 1", "O-O-O", "you cannot castle out of check"),
        (START, "hello", "is not a move"),
        ("4k3/8/8/8/8/8/4K3/R6R w - - 0 1", "Rd1", "could be Rad1 or Rhd1"),
    ],
)
def test_a_move_that_cannot_be_played_gets_its_cause(fen, text, cause):
    with pytest.raises(InputError, match=cause):
        read_move(chess.Board(fen), text)


def test_every_illegal_move_has_a_cause():
    chance, board, refused = random.Random(2), chess.Board(), 0
    while len(board.move_stack) < 120 and (legal := list(board.legal_moves)):
        for _ in range(25):
            origin, goal = (chess.square_name(chance.randrange(64)) for _ in range(2))
            text = (
                chance.choice(["", "N", "B", "b", "R", "Q", "K"]) + chance.choice(["", origin, origin[0], "x"]) + goal
            )
            try:
                read_move(board, text)
            except InputError as error:
                refused += 1
                assert "ambiguous" in str(error) or str(error) == refusal(board, text)
        board.push(chance.choice(legal))
    assert refused > 1000
