"""What a training run found, sentence by sentence."""

import math
import re
from typing import NamedTuple

import numpy as np

from marla.learning.dataset import Array
from marla.learning.training import Training
from marla.rulebook.entry import Entry

NO_WEIGHT = 0.02
SIGNIFICANT_Z = 2.5  # standard errors


class Shift(NamedTuple):
    """How a sentence's weight changed. With cases, it is their mean, weighted by their Fisher information."""

    entry: Entry
    before: float
    after: float
    case: str  # if it has cases, the one that changed most significantly
    case_before: float
    case_after: float
    sureness: float  # how many standard errors the weights moved


def moved_most(training: Training, count: int) -> list[Shift]:
    shifts = [_shift(training, entry, own) for entry, own in _tested(training)]
    moved = [shift for shift in shifts if abs(shift.case_after - shift.case_before) >= 0.005]
    return sorted(moved, key=lambda shift: -shift.sureness)[:count]


def contradicted(training: Training) -> list[Entry]:
    """Returns the sentences whose weight is held at zero and would be negative, most significant first."""
    fit, z_scores = training.fit, {}
    for entry, own in _tested(training):
        if entry.note.kind != "drawishness" and _mean(fit.weights[own], fit.diagonal[own]) < NO_WEIGHT:
            z_scores[entry] = fit.gradient[own].sum() / np.sqrt(fit.diagonal[own].sum() + 1)
    return sorted((entry for entry in z_scores if z_scores[entry] > SIGNIFICANT_Z), key=lambda entry: -z_scores[entry])


def never_fired(training: Training) -> list[Entry]:
    return [entry for entry, fired in zip(training.entries, training.fit.counts.fired, strict=True) if not fired]


def differences(training: Training, player: str, count: int) -> list[str]:
    """Describes where a player's moves differ most from what the trained maxims expect of a master."""
    found: dict[tuple[float, float], tuple[float, str]] = {}
    for entry, (fired, played, expected) in zip(training.entries, training.fit.counts.tallies.tolist(), strict=True):
        if not fired or entry.note.advice[1:] or entry not in training.original.weights.trained_in:
            continue
        z_score = abs(played - expected) / math.sqrt(max(expected * (1 - expected / fired), 0) + 1)
        warns = entry.note.advice[0].sign < 0
        how = f'{"breaks" if warns else "follows"} "{_without_cases(entry.sentence)}"'
        often = f"{'more' if played > expected else 'less'} often than the masters"
        shares = f"in {played / fired:.1%} of the positions where it applies, against {expected / fired:.1%}"
        # Maxims that differ only in their cases name the same moves.
        found.setdefault((fired, played), (z_score, f"{player} {how} {often}: {shares}."))
    return [words for z_score, words in sorted(found.values(), reverse=True)[:count] if z_score > SIGNIFICANT_Z]


def _without_cases(sentence: str) -> str:
    return re.sub(r",? depending on [^,]*(?=[,.])", "", sentence, flags=re.IGNORECASE)


def mean_weights(training: Training) -> dict[Entry, float]:
    fit = training.fit
    return {entry: _mean(fit.weights[own], fit.diagonal[own]) for entry, own in _spans(training)}


def _spans(training: Training) -> list[tuple[Entry, slice]]:
    ends = np.searchsorted(training.owners, np.arange(len(training.entries) + 1))
    return [(entry, slice(ends[number], ends[number + 1])) for number, entry in enumerate(training.entries)]


def _tested(training: Training) -> list[tuple[Entry, slice]]:
    return [span for span, fired in zip(_spans(training), training.fit.counts.fired, strict=True) if fired]


def _shift(training: Training, entry: Entry, own: slice) -> Shift:
    old, new = np.array(training.original.weights.of(entry)), training.fit.weights[own]
    information = training.fit.diagonal[own]
    squared_z = (new - old) ** 2 * information
    most = int(squared_z.argmax())
    case = training.slots[own][most].part if len(old) > 1 else ""
    if len(entry.note.advice) == 1:
        case = case.removeprefix("advice 1, ")
    old, new = (np.array(book.weights.centered(entry)) for book in (training.original, training.book))
    means = _mean(old, information), _mean(new, information)
    return Shift(entry, *means, case, float(old[most]), float(new[most]), float(np.sqrt(squared_z.sum())))


def _mean(values: Array, information: Array) -> float:
    return float(np.average(values, weights=information + 1e-9))
