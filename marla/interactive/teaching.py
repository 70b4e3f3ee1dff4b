"""What a change to a rulebook amounts to, as data and as JSON."""

from collections.abc import Iterable, Sequence
from typing import Any

from marla.interactive.lessons import Refusal, Rewording
from marla.language.problems import Problem
from marla.language.syntax.sentences import Example, Sentence, StartingWeight
from marla.rulebook.book import Rulebook
from marla.rulebook.checking import doubts
from marla.rulebook.editing import Change
from marla.rulebook.entry import Entry
from marla.rulebook.examples import failure_of
from marla.rulebook.names import one_line
from marla.text import counted

NOUNS = {"term": "term", "maxim": "maxim", "valuation": "valuation", "drawishness": "valuation", "motif": "motif"}


def change_as_json(change: Change) -> dict[str, Any]:
    return {
        "rulebook": str(change.book.path),
        "added": [entry_as_json(change.book, entry) for entry in entries_of(change).values()],
        "removed": [one_line(sentence.text) for sentence in [*change.removed, *change.replaced.values()]],
        "warnings": list(map(problem_as_json, warnings_on(change))),
    }


def rewording_as_json(rewording: Rewording) -> dict[str, Any]:
    return {"said": rewording.said, "sentences": rewording.sentences, "remarks": rewording.remarks}


def refusals_as_json(refusals: Sequence[Refusal]) -> dict[str, Any]:
    """`offers` are those for the first sentence that was not taken."""
    each = [problem_as_json(one.problem) | {"said": one.said, "offers": one.offers} for one in refusals]
    return {"not_taken": each, "offers": refusals[0].offers if refusals else []}


def entries_of(change: Change) -> dict[Sentence, Entry]:
    """What each new maxim, valuation and definition has become in the rulebook."""
    own = {entry.sentence: entry for entry in change.book.contents.entries if entry.own}
    return {sentence: own[line] for sentence in change.added if (line := one_line(sentence.text)) in own}


def warnings_on(change: Change) -> list[Problem]:
    book, taught = change.book, {sentence.text for sentence in change.added}
    warnings = doubts(book, entries_of(change).values())
    for remark, entry in book.contents.remarks:
        sentence = remark.sentence
        if sentence.text not in taught and entry.source.text not in taught:
            continue
        if isinstance(sentence.directive, Example) and (failure := failure_of(book, sentence, entry)):
            warnings.append(failure)
        elif isinstance(sentence.directive, StartingWeight) and book.weights.trained_in.get(entry) is remark.file:
            warnings.append(sentence.problem("this rulebook's weights file has a trained weight for it, which stands"))
    return warnings


def matching(entries: Iterable[Entry], words: Iterable[str]) -> list[Entry]:
    wanted = [word.casefold() for word in words]
    return [entry for entry in entries if all(word in entry.sentence.casefold() for word in wanted)]


def inventory(book: Rulebook) -> str:
    kinds = ((book.maxims, "maxim"), (book.valuations, "valuation"), (book.terms, "term"))
    motifs = book.contents.of_kind("motif")
    return ", ".join(counted(len(entries), noun) for entries, noun in (*kinds, *[(motifs, "motif")] * bool(motifs)))


def entry_as_json(book: Rulebook, entry: Entry) -> dict[str, Any]:
    return {
        "name": entry.name,
        "kind": NOUNS[entry.note.kind],
        "sentence": entry.sentence,
        "because": entry.because,
        "reading": entry.note.paraphrase,
        "file": entry.source.file,
        "line": entry.source.line,
        "own": entry.own,
        "weights": book.weights.possible(entry),
    }


def problem_as_json(problem: Problem) -> dict[str, Any]:
    return {"file": problem.file, "line": problem.line, "column": problem.column, "message": problem.message}
