"""What forms mean where cases/language.jsonl does not ask. The answers are model-written, from the boards."""

import chess
import pytest

from marla import Rulebook
from tests.language.helpers import CASES, board_of

TERMS = (
    (CASES / "terms.maxims").read_text()
    + """
To develop something, advance it from the first rank.
To unpin something, move so that it is not pinned.
To lift a rook, move it to the third rank.
To chase something away, attack it with a weaker man.
A strong point is an outpost or the seventh rank.
The guard of a king is a friendly pawn directly ahead of it.
"""
)
CASTLING = "5k2/8/8/8/8/8/6P1/4K2R w K - 0 1"
OPENING = "rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
RACE = "6k1/1P3pp1/8/8/8/8/p4PP1/6K1 w - - 0 1"
FORK = "r3k3/8/8/3N4/8/2p5/1P1B4/4K3 w - - 0 1"


@pytest.fixture(scope="module")
def book():
    return Rulebook.parse(TERMS)


@pytest.mark.parametrize(
    ("fen", "strategy", "expected"),
    [
        (CASTLING, "give check", "O-O+ Rf1+ Rh8+"),
        (CASTLING, "give check with a rook", "Rf1+ Rh8+"),
        (CASTLING, "give check without castling", "Rf1+ Rh8+"),
        (CASTLING, "move to g1", "Rg1"),
        (CASTLING, "move so that a friendly rook is on f1", "O-O+ Rf1+"),
        (CASTLING, "move your king so that a friendly rook is on f1", ""),
        (CASTLING, "create a rook on the f-file", "O-O+ Rf1+"),
        (CASTLING, "play O-O", "O-O+"),
        (CASTLING, "push a pawn two squares", "g4"),
        (CASTLING, "defend a pawn with a rook", "Rg1 Rh2"),
        (CASTLING, "move your king out of the first rank", "Kd2 Ke2 Kf2"),
        (OPENING, "play exd5 or Nf3", "exd5 Nf3"),
        (OPENING, "play Bb5", "Bb5+"),
        (OPENING, "play b4", "b4"),
        (OPENING, "capture a pawn safely", "exd5"),
        (OPENING, "develop a knight so that it defends a pawn on e4", "Nc3"),
        (OPENING, "move a knight so that your opponent can develop a bishop to h3", "Na3 Nc3 Ne2 Nf3 Nh3"),
        (FORK, "play bxc3", "bxc3"),
        (FORK, "play Bxc3", "Bxc3"),
        (FORK, "fork the king and a rook", "Nc7+"),
        (FORK, "attack the king and the rook", "Nc7+"),
        (FORK, "attack a stronger man with a knight", "Nb6 Nc7+ Nf6+"),
        (FORK, "chase a rook away", "Nb6 Nc7+"),
        (FORK, "capture a pawn with the weakest man that attacks a pawn", "bxc3"),
        (FORK, "capture a pawn that is attacked by a knight", "bxc3 Bxc3"),
        (RACE, "promote to a rook or a bishop", "b8=R+ b8=B"),
        (RACE, "move a pawn to its promotion square while giving check", "b8=Q+ b8=R+"),
        ("4r1k1/8/8/8/8/8/4N3/4K2R w - - 0 1", "unpin a knight", "Kd1 Kd2 Kf1 Kf2"),
        ("4r1k1/8/8/8/8/8/4N3/4K2R w - - 0 1", "lift a piece", "Rh3"),
    ],
)
def test_strategies(book, fen, strategy, expected):
    board = board_of(fen)
    assert set(map(board.san, book.moves(strategy, board))) == set(expected.split())


@pytest.mark.parametrize(
    ("fen", "phrase", "expected"),
    [
        (RACE, "a pawn on its seventh rank", "b7 a2"),
        (RACE, "a pawn on the seventh rank", "b7 f7 g7"),
        (RACE, "a pawn on their seventh rank", "a2 f2 g2"),
        (RACE, "the promotion square of a passed pawn", "b8 a1"),
        (RACE, "the guard of a king", "g2 g7"),
        (RACE, "an enemy guard of a king", "g7"),
        (RACE, "a pawn with a king on its file", "g2 g7"),
        (RACE, "a pawn that is more advanced than every other friendly pawn", "b7"),
        (RACE, "the most advanced enemy pawn", "a2"),
        (RACE, "a pawn that can promote", "b7 a2"),
        (RACE, "a pawn next to another pawn", "f2 g2 f7 g7"),
        (RACE, "a man on a strong point", "b7 f7 g7"),
        (RACE, "a man on the a- or b-file", "a2 b7"),
        (FORK, "a pawn that is attacked twice", "c3"),
        (FORK, "a man that can be captured by a pawn", "b2 d2 c3"),
        (FORK, "(a knight or a bishop) on the second rank", "d2"),
        (FORK, "a knight or (a bishop on the second rank)", "d5 d2"),
        (FORK, "a man that attacks a pawn and that is not a pawn", "d5 d2"),
        (FORK, "a square a knight's move from the enemy king that is on the e-file", "c7 d6 f6 g7"),
    ],
)
def test_phrases(book, fen, phrase, expected):
    assert set(map(chess.square_name, book.squares(phrase, board_of(fen)))) == set(expected.split())


@pytest.mark.parametrize(
    ("fen", "condition", "expected"),
    [
        (RACE, "you have only pawns", True),
        (FORK, "you have only pawns", False),
        (RACE, "the queens are gone", True),
        (RACE, "the kings are on the same file", True),
        (FORK, "your knight and bishop are on the same file", True),
        (FORK, "your knight and king are on the same file", False),
        (FORK, "you have a knight and it attacks a pawn and that pawn attacks a bishop", True),
        (FORK, "you have a knight and it attacks a pawn and that pawn attacks a king", False),
        (FORK, "neither side has a queen", True),
        (FORK, "both sides have a rook", False),
        (FORK, "you are a pawn up", True),
        (FORK, "you are a piece up", False),
        (FORK, "every enemy queen is attacked", True),
        (FORK, "your opponent can capture a bishop with a pawn", True),
        (FORK, "your opponent can capture an enemy pawn", False),
        (FORK, "your opponent can develop a rook to a1", True),
        (FORK, "your opponent has fewer pieces than you", True),
        (CASTLING, "your opponent may still castle", False),
    ],
)
def test_conditions(book, fen, condition, expected):
    assert book.holds(condition, board_of(fen)) == expected


@pytest.mark.parametrize(
    ("fen", "maxim", "expected"),
    [
        (FORK, "If a friendly bishop is attacked or a friendly knight is attacked, move it to the first rank.", "Bc1"),
        (FORK, "If you have a pawn that is attacked or you have a pawn on h7, advance that pawn.", "b3 b4 bxc3"),
        (FORK, "If your opponent has a pawn, capture it with a man that is stronger than it.", "Bxc3 Nxc3"),
        (FORK, "Capture a pawn unless it is defended.", "Bxc3 Nxc3 bxc3"),
        (FORK, "Capture a pawn if it is defended.", ""),
        (FORK, "If you can fork the king and a rook, do so.", "Nc7+"),
        (FORK, "If you have exactly one knight, give check with that knight.", "Nc7+ Nf6+"),
        (FORK, "If you have two pieces, capture with it.", "Bxc3 Nxc3"),
        (RACE, "If your opponent has a passed pawn, move your king toward its promotion square.", "Kf1"),
        (OPENING, "Develop knights before bishops.", "Ba6 Bb5+ Bc4 Bd3 Be2"),
    ],
)
def test_maxims(fen, maxim, expected):
    board = board_of(fen)
    signed = [advice.move for advice in Rulebook.parse(TERMS + maxim).advise(board) if advice.reasons]
    assert set(map(board.san, signed)) == set(expected.split())
