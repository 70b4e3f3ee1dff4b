import sys
from types import SimpleNamespace

import chess
import click
import pytest

from marla.cli.board import draw_board, shows_color

BOARD = chess.Board("4k3/8/8/8/8/8/4P3/R3K3 w - - 0 1")


def test_a_plain_board_marks_squares_with_brackets():
    lines = draw_board(BOARD, lit=[chess.A1], warned=[chess.E3], color=False).splitlines()
    assert lines[0] == "8  .  .  .  .  k  .  .  ."
    assert lines[5:] == [
        "3  .  .  .  . (.) .  .  .",
        "2  .  .  .  .  P  .  .  .",
        "1 [R] .  .  .  K  .  .  .",
        "   a  b  c  d  e  f  g  h",
    ]


def test_a_flipped_board_is_turned_round():
    lines = draw_board(BOARD, flipped=True, color=False).splitlines()
    assert lines[0] == "1  .  .  .  K  .  .  .  R"
    assert lines[-1] == "   h  g  f  e  d  c  b  a"


def test_a_colored_board_lights_a_square_by_color_alone():
    dull, lit = draw_board(BOARD, color=True), draw_board(BOARD, lit=[chess.A1], color=True)
    assert dull != lit
    assert click.unstyle(dull) == click.unstyle(lit)
    assert "♜" in lit


@pytest.mark.parametrize(
    ("terminal", "environment", "expected"),
    [
        (True, {}, True),
        (False, {}, False),
        (True, {"NO_COLOR": "1"}, False),
        (True, {"LANG": "C"}, False),
        (True, {"LC_ALL": "POSIX"}, False),
        (True, {"TERM": "dumb"}, False),
    ],
)
def test_color_is_used_only_where_it_shows(monkeypatch, terminal, environment, expected):
    for name, value in ({"LANG": "en_GB.UTF-8", "TERM": "xterm", "NO_COLOR": "", "LC_ALL": ""} | environment).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "stdout", SimpleNamespace(isatty=lambda: terminal, encoding="utf-8"))
    assert shows_color() is expected
