"""What the production system and the evaluation promise, said in English."""

import itertools

import chess
import pytest

import marla
from marla.kernel.evaluation import Evaluator
from marla.kernel.record import Record
from marla.resources import shipped


def advised(text, board):
    signed = {}
    for advice in marla.Rulebook.parse(text).advise(board):
        for reason in advice.reasons:
            signed.setdefault(reason.maxim.name, set()).add(board.san(advice.move))
    return signed


def after(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    return board


def test_a_settled_crux_is_hidden_from_lower_grades_only():
    book = """
    Flee: If you have an attacked knight, always retreat it, and that settles it.
    Peer: If you have an attacked knight, always advance it.
    Lower: If you have a knight, move it to the e-file.
    """
    signed = advised(book, chess.Board("4k3/8/8/1p6/2N5/8/8/4K1N1 w - - 0 1"))
    assert signed["Peer"] == {"Na5", "Nb6", "Nd6+", "Ne5"}
    assert signed["Lower"] == {"Ne2"}


@pytest.mark.parametrize(
    ("moves", "expected"),
    [("", {"a3", "a4"}), ("a4 Ke7", {"a5"}), ("a4 Ke7 a5 Ke8", {"a6"}), ("a4 Ke7 Kd1 Ke8", None)],
)
def test_a_line_of_play_follows_its_man_until_you_do_something_else(moves, expected):
    book = "March: If you have a pawn on a2, advance it, and keep at it."
    assert advised(book, after(moves, "4k3/8/8/8/8/8/P6P/4K3 w - - 0 1")).get("March") == expected


def test_squares_that_were_left_and_squares_a_move_away():
    book, board = marla.Rulebook.parse(""), after("Nf3 e5")
    assert set(book.squares("a square that was just vacated", board)) == {chess.E7}
    assert set(book.squares("a square that was vacated last turn", board)) == {chess.G1}
    assert set(book.squares("an empty square a knight's move from the enemy king", board)) == {chess.D6, chess.F6}
    assert set(book.squares("an empty square a bishop's move from the enemy queen", board)) == {
        chess.E7, chess.F6, chess.G5, chess.H4,
    }  # fmt: skip


def test_drawishness_scales_only_the_side_that_is_ahead():
    book = marla.Rulebook.parse("A rook is worth 5 pawns. A pawn is worth 1 pawn. It is a draw when you have no pawns.")
    assert book.evaluate(chess.Board("4k3/4p3/8/8/8/8/8/R3K3 w - - 0 1")).centipawns == 0
    assert book.evaluate(chess.Board("4k3/8/8/8/8/8/4P3/R3K3 b - - 0 1")).centipawns == -600


def test_the_caches_never_change_an_evaluation():
    evaluator, checked = Evaluator(marla.Rulebook.standard().valuation_program), 0
    for game in itertools.islice(marla.read_games(str(shipped("training") / "sample.pgn.zst")), 40):
        board = game.start.copy()
        for move in game.moves:
            board.push(move)
            record = Record(board.copy(stack=False))
            traced_without_caches = evaluator.terms(record)[0]
            assert evaluator.centipawns(record) == traced_without_caches, board.fen()
            checked += 1
    assert checked > 2000
