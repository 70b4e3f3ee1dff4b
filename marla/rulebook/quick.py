"""The maxims that a search can afford to ask below its root.

The whole standard rulebook costs as much as some hundreds of nodes. So a few cheap maxims of it are marked with
`The search asks NAME.`, and `quick.weights` has weights for them that were fitted without the others. Every maxim that
is not a standard one is asked as it is.
"""

from marla.language.syntax.sentences import SearchAsks
from marla.rulebook.contents import Contents
from marla.rulebook.entry import Entry
from marla.rulebook.locations import shipped_folder
from marla.rulebook.weights import Weights
from marla.rulebook.weights_file import read_weights

QUICK_WEIGHTS = "quick.weights"
STANDARD_FILES = ("standard", "primer", "habits")
RULE = 0  # the grade


def unasked(contents: Contents) -> set[Entry]:
    """The maxims that the search asks only at its root."""
    marked = {maxim for remark, maxim in contents.remarks if isinstance(remark.sentence.directive, SearchAsks)}
    return set(_standard_maxims(contents)) - marked


def quick_part(contents: Contents, weights: Weights) -> tuple[Contents, Weights]:
    asked = contents.without(unasked(contents))
    table = read_weights(shipped_folder() / QUICK_WEIGHTS)
    fitted = [maxim for maxim in _standard_maxims(asked) if maxim.title in table]
    values = [table[each.title].get(part, weight) for each in fitted for part, weight in weights.by_part(each).items()]
    return asked, weights.replaced(fitted, values)


def insisting_part(contents: Contents) -> Contents:
    """The user's maxims that say `always`, which are asked wherever a move would otherwise be pruned."""
    others = [maxim for maxim in contents.of_kind("maxim") if not _insists(maxim)]
    return contents.without([*others, *_standard_maxims(contents)])


def _insists(maxim: Entry) -> bool:
    return any(advice.grade == RULE and advice.sign > 0 for advice in maxim.note.advice)


def _standard_maxims(contents: Contents) -> list[Entry]:
    roots = [file for file in contents.files if file.shipped and file.path and file.path.stem in STANDARD_FILES]
    return [maxim for maxim in contents.of_kind("maxim") if any(root.governs(maxim.file) for root in roots)]
