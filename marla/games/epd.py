"""Test suites: a position a line, with operations such as `bm Qg6; id "WAC.001";`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import chess

from marla.errors import InputError
from marla.games.fen import set_counters, split_fen
from marla.games.notation import matching_moves, parse_move
from marla.storage.text import MEGABYTE, display_name, read_text

MAX_SUITE_BYTES = 32 * MEGABYTE

_OPERATION = re.compile(r'([^\s;"]+)((?:"[^"]*"?|[^;"])*)')
_COMMENT_MARKS = ("#", "%", ";", "//")


@dataclass(frozen=True)
class SuitePosition:
    board: chess.Board
    best_moves: tuple[chess.Move, ...]
    avoid_moves: tuple[chess.Move, ...]
    operations: dict[str, str]
    """Every operand as it was written, without its quotes, by opcode."""
    line: int

    @property
    def name(self) -> str:
        return self.operations.get("id") or f"line {self.line}"

    def is_solved_by(self, move: chess.Move) -> bool:
        return move not in self.avoid_moves and (move in self.best_moves or not self.best_moves)


def read_suite(path: Path | str, on_skip: Callable[[str], object] | None = None) -> list[SuitePosition]:
    """Reads an EPD file. A bad line is an error, unless `on_skip` is there to be told of it."""
    name = display_name(path)
    suite = []
    for line, text in enumerate(read_text(path, MAX_SUITE_BYTES).split("\n"), start=1):
        if not text.strip() or text.lstrip().startswith(_COMMENT_MARKS):
            continue
        try:
            suite.append(parse_epd(text, line))
        except InputError as error:
            if on_skip is None:
                raise InputError(f"{name}:{line}: {error}") from error
            on_skip(f"{name}:{line}: {error}")
    if not suite:
        raise InputError(f"No position was found in {name}.")
    return suite


def parse_epd(text: str, line: int = 1) -> SuitePosition:
    board, rest = split_fen(text)
    operations = {opcode: operand.strip().strip('"') for opcode, operand in _OPERATION.findall(rest)}
    set_counters(board, operations.get("hmvc"), operations.get("fmvn"))
    return SuitePosition(board, _moves(board, operations, "bm"), _moves(board, operations, "am"), operations, line)


def _moves(board: chess.Board, operations: dict[str, str], opcode: str) -> tuple[chess.Move, ...]:
    # Suites in circulation repeat the opcode, part moves with commas, and set a check sign off by a space.
    words = operations.get(opcode, "").replace(",", " ").split()
    words = [word for word in words if word not in (opcode, "e.p.") and word.strip("+#!?")]
    if opcode == "am":
        # Where "Ne5" is to be avoided, it is so for either knight.
        return tuple(move for word in words for move in matching_moves(board, word) or [parse_move(board, word)])
    return tuple(parse_move(board, word) for word in words)
