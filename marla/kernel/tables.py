"""The tables that the compiler makes and the kernel runs. They are plain numbers, so they can be cached."""

import json
from dataclasses import dataclass, field
from enum import IntEnum


class Input(IntEnum):
    """The bitboards that LOAD reads are at `2 * input + color`. Inputs 1 to 6 are the men of that kind."""

    MEN = 0
    LAST_MOVED = 7
    OCCUPIED = 8
    MOVED = 9
    LIGHT_SQUARES = 10
    LAST_LEFT = 11


@dataclass
class Tables:
    """Colors are numbered from White. Advice and queries are written for White, and mirrored for Black on loading."""

    registers: int = 0
    # The first registers hold the masks, which are mirrored, and then the numbers, which are not.
    masks: list[int] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    regions: list[list[int]] = field(default_factory=list)
    # Four operands a row. What they are is in `operations.OPERATIONS`.
    rows: list[int] = field(default_factory=list)
    # Operation, frame, color, number of rows. A batch's rows follow those of the batch before.
    batches: list[int] = field(default_factory=list)
    # The number of batches in each. A loop's block comes before the block that runs it.
    blocks: list[int] = field(default_factory=list)
    # The outermost blocks. Advice has two a grade: the plain maxims, and those that listen to other advice.
    # Valuations have five: material alone, pawns and kings alone, the rest, and drawishness for White and for Black.
    stages: list[int] = field(default_factory=list)
    # For each variable: the register of its item, the register of its squares, and 1 if it is a man.
    cruxes: list[list[int]] = field(default_factory=list)
    # Keeps at it, settles.
    productions: list[list[int]] = field(default_factory=list)
    # Production, grade, warns, number of weight slots.
    advice: list[list[int]] = field(default_factory=list)
    # Liability, number of weight slots.
    valuations: list[list[int]] = field(default_factory=list)
    factors: int = 0
    # First register and count: what each of the valuations' first two stages leaves for later ones.
    cached_results: list[list[int]] = field(default_factory=list)
    # For a query: the register with the answer, and the color whose moves it holds, or -1.
    answer: list[int] = field(default_factory=list)

    def to_bytes(self) -> bytes:
        return json.dumps(vars(self), separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Tables":
        try:
            return cls(**json.loads(stored))
        except (TypeError, ValueError, RecursionError) as error:
            raise ValueError(f"damaged tables: {error}") from error
