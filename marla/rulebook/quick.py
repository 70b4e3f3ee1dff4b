"""The maxims that a search can afford to ask below its root.

The whole standard rulebook costs as much as some hundreds of nodes. So `quick.weights` names a few cheap maxims of it,
with weights that were fitted without the others. Every maxim that is not a standard one is asked as it is.
"""

from marla.rulebook.contents import Contents
from marla.rulebook.entry import Entry
from marla.rulebook.locations import shipped_folder
from marla.rulebook.weights import Weights
from marla.rulebook.weights_file import read_weights

QUICK_WEIGHTS = "quick.weights"
RULE = 0  # the grade


def quick_part(contents: Contents, weights: Weights) -> tuple[Contents, Weights]:
    standard = _standard_maxims(contents)
    table = read_weights(shipped_folder() / QUICK_WEIGHTS)
    kept = [maxim for maxim in standard if maxim.title in table]
    values = [table[maxim.title].get(part, weight) for maxim in kept for part, weight in weights.by_part(maxim).items()]
    return contents.without(maxim for maxim in standard if maxim.title not in table), weights.replaced(kept, values)


def insisting_part(contents: Contents) -> Contents:
    """The user's maxims that say `always`, which are asked wherever a move would otherwise be pruned."""
    others = [maxim for maxim in contents.of_kind("maxim") if not _insists(maxim)]
    return contents.without([*others, *_standard_maxims(contents)])


def _insists(maxim: Entry) -> bool:
    return any(advice.grade == RULE and advice.sign > 0 for advice in maxim.note.advice)


def _standard_maxims(contents: Contents) -> list[Entry]:
    roots = [file for file in contents.files if file.shipped and file.path and file.path.stem == "standard"]
    return [maxim for maxim in contents.of_kind("maxim") if any(root.governs(maxim.file) for root in roots)]
