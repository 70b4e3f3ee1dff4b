"""The maxims that a search can afford to ask below its root.

The whole standard rulebook costs as much as some hundreds of nodes. So `quick.weights` names a few cheap maxims of it,
with weights that were fitted without the others. Every maxim that is not a standard one is asked as it is.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from marla.rulebook.locations import shipped_folder
from marla.rulebook.weights_file import read_weights

if TYPE_CHECKING:
    from marla.rulebook.book import Rulebook
    from marla.rulebook.contents import Entry
    from marla.rulebook.notes import Advice

QUICK_WEIGHTS = "quick.weights"
RULE = 0  # the grade


def abridged(book: Rulebook) -> Rulebook:
    """The same rulebook, if it has none of the standard maxims."""
    standard = _standard_maxims(book)
    if not standard:
        return book
    table = read_weights(shipped_folder() / QUICK_WEIGHTS)
    kept = [maxim for maxim in standard if maxim.title in table]
    weights = [
        table[maxim.title].get(part, weight) for maxim in kept for part, weight in book.weights.by_part(maxim).items()
    ]
    return book.without(maxim for maxim in standard if maxim.title not in table).with_weights(kept, weights)


def rules_of(book: Rulebook) -> Rulebook:
    """The user's maxims that say `always`, which are asked wherever a move would otherwise be pruned."""
    others = [maxim for maxim in book.maxims if not any(map(_insists, maxim.note.advice))]
    return book.without([*others, *_standard_maxims(book)])


def _insists(advice: Advice) -> bool:
    return advice.grade == RULE and advice.sign > 0


def _standard_maxims(book: Rulebook) -> list[Entry]:
    roots = [file for file in book.contents.files if file.shipped and file.path and file.path.stem == "standard"]
    return [maxim for maxim in book.maxims if any(root.governs(maxim.file) for root in roots)]
