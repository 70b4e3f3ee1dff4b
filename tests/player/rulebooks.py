"""Small rulebooks, so that these tests do not change with the standard one."""

import functools

from marla import Rulebook

MATERIAL = """
A pawn is worth 1 pawn.
A knight is worth 3 pawns.
A bishop is worth 3 pawns.
A rook is worth 5 pawns.
A queen is worth 9 pawns.
"""
ADVISED = (
    MATERIAL
    + """
A man on d4, e4, d5 and e5 is worth 0.2 pawns.
Take: Capture a man at a profit.
Develop: Prefer to move a minor piece from the first rank.
Care: Don't move a man at a loss.
"""
)
MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"
MIDDLEGAME = "r1bq1rk1/3nbppp/2np4/1p6/p2pP3/4BN1P/PPB2PP1/R1NQR1K1 w - - 0 17"
MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
CHECKMATE = "R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1"
STALEMATE = "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"

rulebook = functools.cache(Rulebook.parse)
