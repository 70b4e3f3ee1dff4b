"""The standard maxims that the search asks below its root: those that tell most about a move for their time.

Together they should cost no more than a handful of nodes, so none of them looks a move ahead.
"""

from marla.rulebook.book import Rulebook

QUICK_MAXIMS = (
    "Win material",
    "Take back",
    "Even exchange",
    "Sacrifice",
    "Promote",
    "Mate",
    "Safe check",
    "Don't give it away",
    "Run away",
    "Answer the kick",
    "Defend the pawn",
    "Defend the piece",
    "Stay on guard",
    "Answer the new attack",
    "Attack the queen",
    "Attack a rook",
    "Attack a bishop",
    "Attack a knight",
    "Attack a loose pawn",
    "Attack a loose piece",
    "Going back",
    "Pieces with the king short",
    "Which pawn moves",
    "Going forward from",
    "Go where it sees more",
    "Improve the worst piece",
    "Find targets",
    "Close in",
    "Play where the action is",
    "Castle short",
    "Answer a check",
    "Passed pawns must be pushed",
    "King squares in the ending",
)


def quick_rulebook() -> Rulebook:
    book = Rulebook.standard()
    return book.without(set(book.maxims).difference(map(book.contents.find, QUICK_MAXIMS)))
