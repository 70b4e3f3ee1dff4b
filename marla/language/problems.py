"""Mistakes in a text, each with its place."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Problem:
    message: str
    line: int = 1
    column: int = 1
    file: str = ""
    source_line: str = ""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}" if self.file else f"line {self.line}, column {self.column}"
        if not self.source_line:
            return f"{place}: {self.message}"
        return f"{place}: {self.message}\n    {self.source_line}\n    {' ' * (self.column - 1)}^"


class LanguageError(ValueError):
    """Text that cannot be read. `problems` has every mistake in it."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Doubt(NamedTuple):
    """A warning, at an offset into the sentence."""

    message: str
    at: int


class Mistake(Exception):
    """Raised inside the language, where only the offset into the sentence is known. It leaves as a Problem."""

    def __init__(self, message: str, at: int) -> None:
        super().__init__(message)
        self.message = message
        self.at = at
