"""A slow, obvious reading of meanings on python-chess: the oracle for the compiler and the kernel."""

from tests.reference.logic import holds, moves, squares
from tests.reference.productions import advised, tallies

__all__ = ["advised", "holds", "moves", "squares", "tallies"]
