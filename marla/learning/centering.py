"""Finds how much of a man's worth has been fitted to his tables, since the games cannot tell the two apart."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, islice

import numpy as np
from scipy import sparse

from marla.learning.dataset import Array, Batch
from marla.learning.outcomes import ResultModel
from marla.rulebook.averages import Average, shifted
from marla.rulebook.book import Rulebook
from marla.rulebook.entry import Entry
from marla.rulebook.names import words_key
from marla.rulebook.weights_file import MAX_WEIGHT

MOST_BATCHES = 40
LEAST_IMBALANCES = 100  # positions in which one side has more of the men. With fewer, any table might seem to be theirs


def averages_of(book: Rulebook, entries: Sequence[Entry], batches: Iterable[Batch]) -> dict[Entry, list[Average]]:
    """For each of the entries that gives a worth: what an extra such man adds to each table that counts just those."""
    worths = [entry for entry in entries if _gives_a_worth(entry)]
    if not worths:
        return {}
    valuations = book.contents.of_kind("valuation")
    model = ResultModel(book, valuations)
    features = sparse.vstack([model.collect(batch).features for batch in islice(batches, MOST_BATCHES)], "csc")
    ends = accumulate(len(book.weights.of(entry)) for entry in valuations)
    columns = {e: features[:, end - len(book.weights.of(e)) : end] for e, end in zip(valuations, ends, strict=True)}
    tables = [entry for entry in valuations if entry.note.advice[0].axes and set(entry.title).isdisjoint('="')]
    found = {}
    for worth in worths:
        men, averages = columns[worth].toarray(), []
        if np.count_nonzero(men, axis=0).min() < LEAST_IMBALANCES:
            continue
        for table in list(tables):
            if of_table := _averages(table, columns[table], np.array(book.weights.of(table)), men):
                averages += of_table
                tables.remove(table)
        if all(0 <= pawns <= MAX_WEIGHT for pawns in shifted(book.weights.of(worth), averages, 1)):
            found[worth] = averages
    return found


def _gives_a_worth(entry: Entry) -> bool:
    advice = entry.note.advice[0]
    return advice.worth is not None and advice.sign > 0 and not advice.axes


def _averages(table: Entry, features: sparse.csc_array, weights: Array, men: Array) -> list[Average]:
    """`men` has White's less Black's, by position and phase. The list is empty if the table counts anything else."""
    sign, cases = table.note.advice[0].sign, len(weights) // 2
    for is_slope, men_in_case in ((False, np.ones(cases)), (True, np.arange(cases))):
        if np.allclose(sign * (features @ np.kron(men_in_case[:, None], np.eye(2))), men, atol=1e-3):
            shares = features @ (weights[:, None] * np.tile(np.eye(2), (cases, 1)))
            pawns = ((shares * men).sum(axis=0) / (men * men).sum(axis=0)).round(5).tolist()
            return [Average(words_key(table.title), phase, each, is_slope) for phase, each in enumerate(pawns)]
    return []
