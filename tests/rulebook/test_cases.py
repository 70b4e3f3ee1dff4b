"""Cases that a sentence can never reach have no weights."""

from itertools import islice
from pathlib import Path

import chess
import pytest

from marla import Rulebook, read_games
from marla.cli import weight_tables
from marla.resources import shipped
from marla.rulebook.editing import Destination, save_weights
from tests.rulebook.helpers import write

PAWNS = "Roll: Advance a pawn, depending on the square it lands on.\n"


@pytest.mark.parametrize(
    ("sentence", "count"),
    [
        (PAWNS, 48),
        ("Move a piece, depending on the kind of man that moves.", 4),
        ("Capture, depending on the kind of man captured.", 5),
        ("Move without capturing, depending on the kind of man captured.", 1),
        ("Advance a knight, depending on the rank it lands on.", 7),
        ("Move a knight from the first rank, depending on the square it leaves.", 8),
        ("Move a knight or a bishop to the kingside, depending on the file it lands on.", 4),
        ("Move, depending on the kind of man that moves and the square it lands on.", 5 * 64 + 48),
        ("A pawn is an asset, depending on its rank.", 2 * 6),
    ],
)
def test_only_possible_cases_are_counted(sentence, count):
    book = Rulebook.parse(sentence)
    assert book.weights.count(book.maxims + book.valuations) == count


def test_no_case_that_arises_in_a_game_is_called_impossible():
    book = Rulebook.standard()
    for game in islice(read_games(shipped("training") / "sample.pgn.zst"), 1):
        board = chess.Board()
        for move in game.moves:
            for reason in (reason for advice in book.advise(board) for reason in advice.reasons):
                assert reason.case not in reason.maxim.note.advice[reason.advice_index].impossible, reason.maxim
            board.push(move)


def test_they_are_not_written_and_old_lines_for_them_pass_in_silence(run):
    path = write("a.maxims", PAWNS)
    write("a.weights", '# MARLA weights, format 1\n"Roll" advice 1, to a1 = 9\n"Roll" advice 1, to a3 = 2\nend\n')
    printed = run("check", "-r", "a.maxims")
    assert "The maxims have 48 weights" in printed and "Warning" not in printed
    book = Rulebook.load(path)
    save_weights(book, book.maxims, Destination.choose(path))
    assert Path("a.weights").read_text().count('"Roll"') == 48


def test_a_table_by_square_is_a_heat_map(run, monkeypatch):
    write("a.maxims", PAWNS)
    write("a.weights", '# MARLA weights, format 1\n"Roll" advice 1, to a1 = 9\n"Roll" advice 1, to a3 = 2\nend\n')
    printed = run("show", "Roll", "-r", "a.maxims")
    assert "3  2.00# 1.50  1.50" in printed and "1   -     -" in printed and "9.00" not in printed
    drawn = []
    monkeypatch.setattr(weight_tables, "shows_color", lambda: True)
    monkeypatch.setattr(weight_tables.click, "echo", drawn.append)
    weight_tables.print_weights(Rulebook.load("a.maxims").maxims[0].note, [*range(64)])
    assert len({cell.partition("m")[0] for line in drawn for cell in line.split("\x1b[48;5;")[1:]}) == 5
