"""What reading gives: games, and reports of those that were skipped."""

from array import array
from dataclasses import dataclass, field
from functools import cached_property

import chess

from marla.games.replay import unpack_moves


@dataclass
class Game:
    tags: dict[str, str]
    result: str
    """`1-0`, `0-1`, `1/2-1/2` or `*`."""
    start_fen: str | None
    """Checked and in full form; None for the standard start."""
    packed_moves: "array[int]" = field(repr=False)
    """The main line as the kernel's 16-bit moves."""
    file: str
    line: int
    text: str = field(repr=False)
    """The game as it was written."""
    note_spans: list[tuple[int, int, int]] = field(repr=False)
    dialects: tuple[str, ...] = field(default=("English",), repr=False)
    """The dialects in which the main line has these moves."""

    @property
    def start(self) -> chess.Board:
        """A new board each time, to play the moves on."""
        return chess.Board(self.start_fen) if self.start_fen else chess.Board()

    @cached_property
    def moves(self) -> list[chess.Move]:
        return unpack_moves(self.packed_moves)

    @cached_property
    def notes(self) -> dict[int, list[str]]:
        """Each `{comment}`, `;comment`, `(variation)`, `$1` and `!?` as written, by the plies played before it."""
        notes: dict[int, list[str]] = {}
        for ply, start, end in self.note_spans:
            notes.setdefault(ply, []).append(self.text[start:end])
        return notes

    def rating(self, color: chess.Color) -> int | None:
        rating = self.tags.get("WhiteElo" if color == chess.WHITE else "BlackElo", "").strip()
        return int(rating) or None if rating.isdecimal() and len(rating) <= 4 else None


@dataclass(frozen=True)
class Skip:
    file: str
    line: int
    cause: str
    """A few words that all skips of this kind share."""
    detail: str

    @property
    def reason(self) -> str:
        return f"{self.cause}: {self.detail}"

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.reason}"


class BadGameError(Exception):
    """A game that cannot be read for certain. `offset` is the place in its text."""

    def __init__(self, cause: str, detail: str, offset: int = 0) -> None:
        super().__init__(cause, detail, offset)
        self.cause, self.detail, self.offset = cause, detail, offset
