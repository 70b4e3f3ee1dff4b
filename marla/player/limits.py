"""What bounds one search."""

import math
from dataclasses import dataclass, replace

import chess

from marla.errors import InputError

MAX_PERFT_DEPTH = 20
DEFAULT_SECONDS = 1.0


@dataclass(frozen=True)
class Clock:
    """The mover's clock, in seconds."""

    remaining: float
    increment: float = 0.0
    moves_to_go: int | None = None


@dataclass(frozen=True)
class Limits:
    """The search ends at whichever limit comes first; with none, when it is told to stop."""

    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None
    clock: Clock | None = None
    mate: int | None = None
    """Stop on finding a mate in so many moves."""
    moves: tuple[chess.Move, ...] = ()
    """Choose only among these."""
    cpu_time: bool = False
    """Count the seconds that the searching thread runs, and not those that pass."""

    def __post_init__(self) -> None:
        for name in ("depth", "nodes", "mate"):
            count = getattr(self, name)
            if count is not None and not (isinstance(count, int) and count >= 1):
                raise InputError(f"{name} must be a whole number, 1 or more, not {count!r}")
        if self.seconds is not None and not 0 <= self.seconds < math.inf:
            raise InputError(f"seconds must be a finite number, 0 or more, not {self.seconds!r}")

    @property
    def is_bounded(self) -> bool:
        return any(limit is not None for limit in (self.depth, self.nodes, self.seconds, self.clock, self.mate))

    def bounded(self) -> "Limits":
        """These limits, or the default time if none is set."""
        return self if self.is_bounded else replace(self, seconds=DEFAULT_SECONDS)
