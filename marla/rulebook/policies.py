"""The sentences that set the phase of the game and when to accept a draw. judgement.maxims has the defaults."""

from functools import cache

from marla.files import read_text
from marla.language.syntax.directives import PHASE_KINDS, DrawPolicy, PhaseCount
from marla.language.syntax.sentences import Sentence, split
from marla.rulebook.contents import Contents
from marla.rulebook.locations import shipped_path

JUDGEMENT = "judgement"


def phase_counts(contents: Contents) -> list[int]:
    """What each kind of man, from pawn to queen, counts toward the middlegame."""
    counts = dict.fromkeys(PHASE_KINDS, 0)
    for sentences in _files(contents):
        for sentence in sentences:
            if isinstance(sentence.directive, PhaseCount):
                counts |= dict.fromkeys(sentence.directive.kinds, sentence.directive.count)
    return list(counts.values())


def accepts_draw(contents: Contents, move_number: int, centipawns: int) -> bool:
    """The outermost file that speaks of draws decides, by its sentence for the latest move that has been passed."""
    said = ([each.directive for each in file if isinstance(each.directive, DrawPolicy)] for file in _files(contents))
    *_, policies = filter(None, said)
    limits = {policy.after_move: policy.most_centipawns for policy in policies if policy.after_move < move_number}
    return bool(limits) and centipawns <= limits[max(limits)]


def _files(contents: Contents) -> list[list[Sentence]]:
    return [_shipped_sentences(), *(file.sentences for file in contents.files)]


@cache
def _shipped_sentences() -> list[Sentence]:
    return split(read_text(shipped_path(JUDGEMENT)))
