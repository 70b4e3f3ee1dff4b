"""What is wrong, or probably not meant, in a rulebook that reads."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from marla.language.problems import LanguageError, Problem
from marla.language.syntax.sentences import Example, split, term_key
from marla.rulebook import slips
from marla.rulebook.book import Rulebook
from marla.rulebook.circles import circles
from marla.rulebook.contents import Contents
from marla.rulebook.entry import Entry
from marla.rulebook.examples import failure_of, unreadable_examples
from marla.rulebook.fallback import LOOKED_UP
from marla.rulebook.illustration import silent_maxims
from marla.rulebook.includes import SourceFile, rulebook_text
from marla.rulebook.names import title_of
from marla.rulebook.weights import WeightsWarning, tell_to_retrain
from marla.rulebook.weights_file import read_weights, weights_path
from marla.text import excerpt


@dataclass
class Findings:
    mistakes: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    circles: list[list[Entry]] = field(default_factory=list)
    unused_terms: list[Entry] = field(default_factory=list)
    unused_weights: list[str] = field(default_factory=list)
    examples: int = 0


def check_file(path: Path) -> tuple[Rulebook | None, Findings]:
    """There is no rulebook if some sentence cannot be read."""
    root = SourceFile(path, split(rulebook_text(path), str(path)))
    try:
        with warnings.catch_warnings(action="ignore", category=WeightsWarning):  # they are among the findings
            book = Rulebook(Contents(root))
        return book, check(book)
    except LanguageError as error:
        return None, Findings(mistakes=error.problems + unreadable_examples(root.sentences))


def check(book: Rulebook) -> Findings:
    """A user is not told about shipped sentences, unless the user's own have made one of their examples fail."""

    def is_theirs(file: SourceFile) -> bool:
        return book.contents.root.shipped or not file.shipped

    findings, proven = Findings(), set()
    for remark, maxim in book.contents.remarks:
        if isinstance(remark.sentence.directive, Example):
            findings.examples += 1
            if failure := failure_of(book, remark.sentence, maxim):
                # An example may have been written for the sentence that the first release had under this name.
                is_dated = not remark.file.shipped and book.contents.is_rewritten(maxim)
                (findings.mistakes if is_theirs(remark.file) and not is_dated else findings.warnings).append(failure)
            elif remark.sentence.directive.verdict != "ignores":
                proven.add(maxim)
    theirs = [entry for entry in book.contents.entries if is_theirs(entry.file)]
    findings.warnings += left_out(book) + doubts(book, theirs)
    if (retired := book.contents.names.about_retired) and not book.weights.outdated and not book.weights.retrained:
        tell_to_retrain(f"{retired[0].file}:{retired[0].line}: this rulebook speaks of")
    findings.warnings += _never_firing(book, [entry for entry in theirs if entry not in proven])
    findings.circles = [circle for circle in circles(book) if any(is_theirs(maxim.file) for maxim in circle)]
    findings.unused_terms = [
        entry for entry in theirs if (entry.own or not entry.file.shipped) and _is_unused(book, entry)
    ]
    for file in book.contents.files:
        if not file.shipped:
            findings.warnings += slips.of_file(book.contents, file)
        if file.path and not file.shipped:
            findings.warnings += book.weights.unused_parts(weights_path(file.path))
    if book.path:
        findings.unused_weights = book.weights.unused_subjects(read_weights(weights_path(book.path)))
    return findings


def left_out(book: Rulebook) -> list[Problem]:
    """One warning for all the shipped sentences that do not read with the user's terms."""
    sentences = [placed.sentence for placed in book.contents.unreadable]
    titles = ", ".join(excerpt(title_of(sentence)) for sentence in sentences[:3])
    more = f" and {len(sentences) - 3} more" if sentences[3:] else ""
    message = f"shipped sentences that do not read with your own terms are left out: {titles}{more}"
    return [sentence.problem(message) for sentence in sentences[:1]]


def doubts(book: Rulebook, entries: Iterable[Entry]) -> list[Problem]:
    """Readings that are probably not the ones meant, and sentences that repeat or contradict others."""
    doubted = dict.fromkeys(entries)
    # For each gist and sign, the first sentence to say it. A pair is reported once, at a doubted sentence.
    said: dict[tuple[str, int], Entry] = {}
    for entry in book.contents.entries:
        if entry not in doubted:
            _clashes(entry, said)
    problems: list[Problem] = []
    for entry in doubted:
        if entry.note.doubtful:
            problems += book.contents.reading(entry).warnings
        problems += slips.of_entry(book.contents, entry)
        problems += map(entry.source.problem, _clashes(entry, said))
    return problems


def _clashes(entry: Entry, said: dict[tuple[str, int], Entry]) -> list[str]:
    """Enters the sentence's advice, and says which earlier sentences it repeats or contradicts."""
    messages = []
    for advice in entry.note.advice:
        for sign, verb in {-advice.sign: "contradicts", advice.sign: "repeats"}.items():
            if other := said.get((advice.gist, sign)):
                messages.append(f"this {verb} {'itself' if other is entry else excerpt(other.title)}")
        said.setdefault((advice.gist, advice.sign), entry)
    return list(dict.fromkeys(messages))


def _never_firing(book: Rulebook, entries: list[Entry]) -> list[Problem]:
    silent, games = silent_maxims(book, [entry for entry in entries if entry.note.kind == "maxim"])
    message = f"this fires in none of {games:,} master games. If it is only rare, give it an Example"
    return [maxim.source.problem(message) for maxim in silent if not _is_known_never_to_fire(book, maxim)]


def _is_known_never_to_fire(book: Rulebook, maxim: Entry) -> bool:
    return maxim.note.doubtful and any("never fire" in each.message for each in book.contents.reading(maxim).warnings)


def _is_unused(book: Rulebook, entry: Entry) -> bool:
    if term_key(entry.title) in LOOKED_UP:
        return False
    return entry.note.kind == "term" and not book.contents.users_of(entry)
