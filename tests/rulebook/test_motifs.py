"""The standard motifs, on textbook lines."""

import chess
import pytest

from marla import Rulebook

# The motif, the position, the line, and men that its first step must name.
LINES = [
    ("fork", "r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1", "Nc7+ Kd7 Nxa8", "a8 e8"),
    ("pin", "4k3/3q4/8/8/P7/8/8/4KB2 w - - 0 1", "Bb5 Qxb5 axb5", "d7"),
    ("skewer", "8/8/8/3k3q/8/8/8/RK6 w - - 0 1", "Ra5+ Kd4 Rxh5", "d5"),
    ("discovered attack", "6k1/5ppp/8/8/3q4/3B4/8/3Q3K w - - 0 1", "Bxh7+ Kxh7 Qxd4", "d4"),
    ("double check", "4k3/8/8/8/4N3/8/8/4R1K1 w - - 0 1", "Nf6+", ""),
    ("x-ray", "3r2k1/2Q2ppp/8/3q4/8/8/5PPP/3R2K1 w - - 0 1", "Qxd8+ Qxd8 Rxd8#", "d8"),
    ("hanging piece", "4k3/8/8/3n4/8/8/8/3RK3 w - - 0 1", "Rxd5", "d5"),
    ("trapped piece", "4k3/8/8/8/8/1P6/b1P5/2R1K3 w - - 0 1", "Ra1 Ke7 Rxa2", "a2"),
    ("deflection", "3qk3/5p2/8/8/2B5/8/8/3QK3 w - - 0 1", "Bxf7+ Kxf7 Qxd8", ""),
    ("overloading", "6k1/3q2pp/4b3/1n4N1/8/8/5PPP/1R4K1 w - - 0 1", "Nxe6 Qxe6 Rxb5", ""),
    ("decoy", "6k1/5r1p/3q2p1/6N1/8/7P/1Q4P1/7K w - - 0 1", "Qh8+ Kxh8 Nxf7+ Kg7 Nxd6", "b2"),
    ("removing the defender", "6k1/5ppp/5n2/3b2B1/8/8/5PPP/3R2K1 w - - 0 1", "Bxf6 gxf6 Rxd5", "f6 d5"),
    ("interference", "3r4/4k3/8/8/2P2N2/8/3n1PPP/3R2K1 w - - 0 1", "Nd5+ Ke6 Rxd2", "d2"),
    ("in-between move", "6k1/5pp1/7p/8/8/2n5/1P3PPP/4R1K1 w - - 0 1", "Re8+ Kh7 bxc3", "c3"),
    ("Greek gift", "5rk1/5ppp/8/8/8/3B1N2/8/3QK3 w - - 0 1", "Bxh7+ Kxh7 Ng5+", ""),
    ("perpetual check", "6k1/6p1/8/7Q/8/8/qr6/7K w - - 0 1", "Qe8+ Kh7 Qh5+ Kg8 Qe8+", ""),
    ("promotion", "8/P6k/8/8/8/8/8/7K w - - 0 1", "a8=Q", ""),
    ("back-rank mate", "2r3k1/5ppp/8/8/8/8/4QPPP/4R1K1 w - - 0 1", "Qe8+ Rxe8 Rxe8#", ""),
    ("smothered mate", "4r2k/6pp/7N/3Q4/8/8/6PP/7K w - - 0 1", "Qg8+ Rxg8 Nf7#", ""),
    ("Anastasia's mate", "5r1k/4Nppp/8/3R4/8/3Q4/5PPP/6K1 w - - 0 1", "Qxh7+ Kxh7 Rh5#", ""),
]


@pytest.fixture(scope="module")
def book():
    return Rulebook.load("terms")


def moves_of(board, line):
    board = board.copy()
    return [board.push_san(move) for move in line.split()]


@pytest.mark.parametrize(("name", "fen", "line", "men"), LINES)
def test_a_textbook_line_is_named_for_either_color(book, name, fen, line, men):
    board = chess.Board(fen)
    moves = moves_of(board, line)
    found = {motif.name: motif for motif in reversed(book.motifs(board, moves))}
    assert set(men.split()) <= set(map(chess.square_name, found[name].squares))
    mirrored = [chess.Move(move.from_square ^ 56, move.to_square ^ 56, move.promotion) for move in moves]
    assert {motif.name for motif in book.motifs(board.mirror(), mirrored)} == found.keys()


@pytest.mark.parametrize(
    ("opening", "line"),
    [
        ("e4 e5 Nf3 Nc6 Bb5 a6", "Bxc6 dxc6 O-O f6 d4 exd4 Nxd4"),
        ("d4 d5 c4 e6 Nc3 Nf6", "Bg5 Be7 cxd5 exd5 Bxf6 Bxf6 e3"),
        ("e4 c5 Nf3 d6 Bb5+ Bd7 Bxd7+", "Qxd7 O-O Nc6 c3 Nf6"),
        ("d4 Nf6 c4 e6 Nc3 Bb4 a3 Bxc3+", "bxc3 c5 e3 Nc6"),
    ],
)
def test_ordinary_exchanges_are_no_motifs(book, opening, line):
    board = chess.Board()
    for move in opening.split():
        board.push_san(move)
    assert book.motifs(board, moves_of(board, line)) == []
