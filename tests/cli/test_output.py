import subprocess
import sys

import chess
import pytest

from marla.cli.board import draw_board
from marla.cli.output import beside, heading, paragraph, plain, table, wrapped


@pytest.fixture(autouse=True)
def sixty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("FORCE_COLOR", "1")


def test_an_escape_code_stays_text():
    assert plain("a\x1b[31mb\nc") == "a\\x1b[31mb\nc"


@pytest.mark.parametrize(
    "show", [paragraph, heading, lambda text: beside("board", [text]), lambda text: table([[text, "1"]])]
)
def test_markup_and_control_characters_stay_text(show, capsys):
    show("[red]:smile:\x1b[2J")
    printed = capsys.readouterr().out
    assert "[red]:smile:\\x1b[2J" in printed and "\x1b" not in printed


@pytest.mark.parametrize("width", range(12, 30))
def test_a_move_stays_with_its_number(width):
    text = "It expects 12... Nf6 13. O-O e5 14. exd5 or Nf3 25% of the time."
    lines = wrapped(text, width)
    assert " ".join(lines) == text and max(map(len, lines)) <= width
    assert all(any(move in line for line in lines) for move in ("12... Nf6", "13. O-O", "14. exd5", "Nf3 25%"))


def test_a_long_word_is_not_split():
    assert wrapped(f"Wrote {'x' * 80} today", 40) == ["Wrote", "x" * 80, "today"]


def test_later_lines_hang_under_the_lead(capsys):
    paragraph("word " * 12, "  1. ")
    assert capsys.readouterr().out.splitlines() == ["  1. " + " ".join(["word"] * 11), "     word"]


@pytest.mark.parametrize("color", [False, True])
def test_text_beside_a_board_starts_in_one_column(color, capsys):
    beside(draw_board(chess.Board(), color=color), ["word " * 60])
    lines = capsys.readouterr().out.replace("\ufe0e", "").splitlines()
    assert {line.index("word") for line in lines} == {29} and max(map(len, lines)) <= 60


def test_a_table_is_aligned(capsys):
    table([["", "a", "b"], ["rook", "1.25", "-10"]], "<>", indent=1)
    assert capsys.readouterr().out.splitlines() == ["          a    b", " rook  1.25  -10"]


def test_plain_printing_does_not_import_rich():
    code = "import sys, marla.cli.main, marla.cli.board; sys.exit('rich' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0
