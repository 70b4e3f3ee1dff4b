"""Test suites: a position a line, with operations such as `bm Qg6; id "WAC.001";`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import chess

from marla.errors import InputError
from marla.files import MEGABYTE, display_name, read_text
from marla.games.fen import set_counters, split_fen
from marla.games.notation import matching_moves, parse_move

MAX_SUITE_BYTES = 32 * MEGABYTE

_OPERATION = re.compile(r'([^\s;"]+)((?:"[^"]*"?|[^;"])*)')
_MATE_COUNT = re.compile(r"(?<![^\s,])(?:[+-]?[#M] ?|[#M][+-])\d{1,3}(?![^\s,])")
_MOVE_WITH_POINTS = re.compile(r"(\S{2,12})=(\d{1,4})")
_COMMENT_MARKS = ("#", "%", ";", "//")


@dataclass(frozen=True)
class SuitePosition:
    board: chess.Board
    best_moves: tuple[chess.Move, ...]
    avoid_moves: tuple[chess.Move, ...]
    operations: dict[str, str]
    """Every operand as it was written, without its quotes, by opcode."""
    line: int
    moves_to_mate: int = 0
    """Negative if the side to move is mated, and 0 if no mate is given."""
    points: dict[chess.Move, int] = field(default_factory=dict)
    """What each move earns, as in the Strategic Test Suite."""

    @property
    def name(self) -> str:
        return self.operations.get("id") or f"line {self.line}"

    def is_solved_by(self, move: chess.Move, mate: int | None = None) -> bool:
        """`mate` is the number of moves in which the search found one."""
        if move in self.avoid_moves:
            return False
        if mate and self.moves_to_mate and 0 < mate / self.moves_to_mate <= 1:
            return True
        return move in self.best_moves or not (self.best_moves or self.moves_to_mate)


def read_suite(path: Path | str, on_skip: Callable[[str], object] | None = None) -> list[SuitePosition]:
    """Reads an EPD file. A bad line is an error, unless it can be passed to `on_skip`."""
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
    operands: dict[str, list[str]] = {}
    for opcode, operand in _OPERATION.findall(rest):
        operands.setdefault(opcode, []).append(operand.strip().strip('"'))
    operations = {
        opcode: " ".join(found) if opcode in ("bm", "am") else found[-1] for opcode, found in operands.items()
    }
    set_counters(board, operations.get("hmvc"), operations.get("fmvn"))
    best, avoid = _moves(board, operations, "bm"), _moves(board, operations, "am")
    points = _points(board, operations)
    best = best or tuple(move for move in points if points[move] == max(points.values()))
    return SuitePosition(board, best, avoid, operations, line, _moves_to_mate(operations), points)


def _moves_to_mate(operations: dict[str, str]) -> int:
    """Reads `dm 3`, or `bm #3` as collections of mates have it."""
    found = _MATE_COUNT.search(operations.get("bm", ""))
    count = re.sub("[#M+ ]", "", operations.get("dm") or (found[0] if found else ""))
    return int(count) if re.fullmatch(r"-?\d{1,3}", count) else 0


def _points(board: chess.Board, operations: dict[str, str]) -> dict[chess.Move, int]:
    """Reads `c0 "f5=10, Bf2=3"`, or moves in `c9` with their points in `c8`. Any other comment gives none."""
    listed = [_MOVE_WITH_POINTS.fullmatch(word) for word in operations.get("c0", "").replace(",", " ").split()]
    pairs = [(found[1], found[2]) for found in listed if found] if all(listed) else []
    words, numbers = operations.get("c9", "").split(), operations.get("c8", "").split()
    if len(words) == len(numbers) and all(number.isdecimal() and len(number) <= 4 for number in numbers):
        pairs += zip(words, numbers, strict=True)
    points: dict[chess.Move, int] = {}
    for word, number in dict.fromkeys(pairs):
        if len(moves := matching_moves(board, word)) == 1:
            points.setdefault(moves[0], int(number))
    return points


def _moves(board: chess.Board, operations: dict[str, str], opcode: str) -> tuple[chess.Move, ...]:
    # Suites in circulation repeat the opcode, separate moves with commas, and set a check sign off by a space.
    operand = operations.get(opcode, "")
    written = dict.fromkeys((_MATE_COUNT.sub("", operand) if opcode == "bm" else operand).replace(",", " ").split())
    words = [word for word in written if word not in (opcode, "e.p.") and word.strip("+#!?")]
    if opcode == "am":
        # Where "Ne5" is to be avoided, it is so for either knight.
        return tuple(move for word in words for move in matching_moves(board, word) or [parse_move(board, word)])
    return tuple(parse_move(board, word) for word in words)
