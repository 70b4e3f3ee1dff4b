"""What a rulebook says: its files, read and resolved to the terms, maxims and valuations that stand."""

from __future__ import annotations

import re
from collections.abc import Iterable
from copy import copy as shallow_copy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from marla.errors import InputError
from marla.language.problems import LanguageError, Problem
from marla.language.syntax.sentences import Definition, Example, SearchAsks, Sentence, StartingWeight, term_key
from marla.language.syntax.words import scan, stems
from marla.rulebook import locations
from marla.rulebook.entry import Entry
from marla.rulebook.includes import SourceFile, gather
from marla.rulebook.names import Names, Placed, key_of, no_such_name, one_line, title_of
from marla.rulebook.notebook import Notebook, telltales
from marla.rulebook.notes import Kind
from marla.rulebook.programs import Purpose, TableCache, too_costly
from marla.rulebook.weights_file import MAX_WEIGHT
from marla.text import capitalized, excerpt

if TYPE_CHECKING:
    from marla.language.reader import Reading

LONGEST_TERM = 5  # words
TITLE_ABOVE = re.compile(r"[^\r\n]*\w[ \t]*+[\r\n]+[A-Z][a-z ]")


class Contents:
    """Raises LanguageError with every mistake.

    `earlier` is a rulebook much like this one, whose work is reused. With `on_top`, the root includes it.
    """

    def __init__(self, root: SourceFile, earlier: Contents | None = None, *, on_top: bool = False) -> None:
        self.root = root
        beneath = earlier.files if earlier and on_top else []
        self.files: list[SourceFile]
        self.files, problems = gather(root, beneath)
        self.names = Names(self.files)
        notebook = earlier.notebook if earlier else None
        self.notebook: Notebook = Notebook(self.names, _shelf(root), self._shelves(), notebook)
        self.unreadable: list[Placed] = []  # shipped sentences that are left out, since the user has taken their words
        self.titles: dict[Placed, Problem] = {}  # each with why it is no sentence
        self._entries = self._read(problems)
        self.remarks = [
            (remark, self._entries[subject]) for remark, subject in self.names.remarks() if subject in self._entries
        ]
        self.entries = _without_restated(list(self._entries.values()))
        self._left_out: frozenset[Entry] = frozenset()
        self.tables: TableCache = TableCache(self.notebook, root.path is not None, earlier.tables if earlier else None)
        problems += self.names.problems + self._remark_problems() + self._cost_problems()
        if problems:
            self.notebook.save()
            raise LanguageError(self._in_order(self._with_blame(problems)))
        if earlier and on_top:
            self._left_out = earlier._left_out.difference(entry for entry in self.entries if entry.own)

    def without(self, entries: Iterable[Entry]) -> Contents:
        fewer = shallow_copy(self)
        fewer._left_out = self._left_out.union(entries)
        return fewer

    def of_kind(self, *kinds: Kind) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.note.kind in kinds and entry not in self._left_out)

    def compiled_for(self, purpose: Purpose) -> tuple[Entry, ...]:
        if purpose == "valuations":
            return self.of_kind("valuation", "drawishness")
        return self.of_kind("motif" if purpose == "motifs" else "maxim")

    def reading(self, entry: Entry) -> Reading:
        return self.notebook.reading(entry.source)

    def find(self, name: str) -> Entry:
        """The maxim, valuation or term of that name. One with no name is found by its sentence."""
        return self.find_all(name)[0]

    def find_all(self, name: str) -> list[Entry]:
        """A term and a maxim may share a name. One's own comes first, and then one that is spelled just so."""
        found = [self._in_force(self._entries[placed]) for placed in self.names.called(name)]
        return sorted(found, key=lambda entry: (not entry.own, entry.name != name))

    def motif(self, name: str) -> Entry:
        if standing := self.names.standing.get(("motif", term_key(name))):
            return self._entries[standing[0]]
        known = [entry.source for entry in self.of_kind("motif")]
        raise InputError(f"{capitalized(no_such_name(name, known, 'motif'))} (`marla list --kind motifs` has them all)")

    def _in_force(self, entry: Entry) -> Entry:
        """The entry, or the sentence that restates it."""
        if entry in self.entries:
            return entry
        return next(other for other in reversed(self.entries) if other.note.topic == entry.note.topic)

    def term(self, key: str) -> Entry:
        return self._entries[self.names.standing["term", key][0]]

    def displaces(self, entry: Entry) -> bool:
        """Whether the sentence stands in place of an included one."""
        return key_of(entry.source) in self.names.displaced_by or entry.note.topic in self._restated_topics

    @cached_property
    def _restated_topics(self) -> set[str]:
        return {entry.note.topic for entry in set(self._entries.values()).difference(self.entries)}

    def users_of(self, entry: Entry) -> list[Entry]:
        definition = entry.source.directive
        return self._users.get(definition.key, []) if isinstance(definition, Definition) else []

    @cached_property
    def _users(self) -> dict[str, list[Entry]]:
        """For each term's key, the sentences that use it directly."""
        users: dict[str, list[Entry]] = {}
        for entry in self.entries:
            for term in entry.note.terms:
                users.setdefault(term, []).append(entry)
        return users

    def _read(self, problems: list[Problem]) -> dict[Placed, Entry]:
        entries, failures = {}, {}
        for alike in self.names.standing.values():
            for copy, placed in enumerate(alike):
                sentence, file = placed.sentence, placed.file
                try:
                    note = self.notebook.note(sentence)
                except LanguageError as error:
                    if sentence.may_be_title:
                        self.titles[placed] = error.problems[0]
                    else:
                        failures[placed] = [self._with_cause(problem, sentence) for problem in error.problems]
                    continue
                name = title_of(sentence) if sentence.directive else sentence.name
                entries[placed] = Entry(name, one_line(sentence.text), file is self.root, sentence, file, note, copy)
        for placed in self.titles:
            self.names.standing.pop(key_of(placed.sentence) or ("", ""), None)
        if failures and self._may_leave_out(failures):
            self.unreadable = [placed for placed in failures if placed.file.shipped]
        for placed in self.unreadable:
            del failures[placed]
            self.names.standing.pop(key_of(placed.sentence) or ("", ""), None)
        problems += [problem for failure in failures.values() for problem in failure]
        return entries

    def _with_cause(self, problem: Problem, sentence: Sentence) -> Problem:
        """Adds what the reader of a single sentence cannot know."""
        if problem.file != sentence.file:
            return problem
        if problem.line == sentence.line and TITLE_ABOVE.match(sentence.text, sentence.lead):
            cause = "If this line is a title, leave a blank line under it. If it is a sentence, give it a full stop."
        elif term := self._missing_standard_term(problem):
            cause = f'"{term}" is a standard term: begin the file with "Include the standard terms."'
        else:
            return problem
        return replace(problem, message=f"{problem.message} {cause}")

    def _missing_standard_term(self, problem: Problem) -> str:
        """The longest that has the word at which the reader stopped, if the rulebook includes none of them."""
        if any(file.shipped for file in self.files):
            return ""
        words = scan(problem.source_line)
        at = next((index for index, word in enumerate(words) if word.end >= problem.column), len(words))
        for length in range(LONGEST_TERM, 0, -1):
            for first in range(max(at - length + 1, 0), min(at, len(words) - length) + 1):
                run = words[first : first + length]
                key = "term", " ".join(word.stem for word in run)
                if self.names.release.had_among_terms(key) and key not in self.names.standing:
                    return problem.source_line[run[0].start : run[-1].end]
        return ""

    def _may_leave_out(self, broken: Iterable[Placed]) -> bool:
        """A change of terms is a mistake only if it was one in the first release: no file could foresee the rest."""
        changed, release = self.names.changed_terms(), self.names.release
        words = {stem for key in changed if release.had(key) for stem in telltales(key[1])}
        return bool(changed) and not any(
            release.had_as_it_is(key_of(placed.sentence), placed.sentence) and words & set(stems(placed.sentence.text))
            for placed in broken
        )

    def is_rewritten(self, entry: Entry) -> bool:
        """Whether the first release shipped another sentence under this one's name."""
        return entry.file.shipped and self.names.release.had_otherwise(key_of(entry.source), entry.source)

    def _cost_problems(self) -> list[Problem]:
        new = {entry for entry in self.entries if entry.source.text in self.notebook.new}
        purposes: tuple[Purpose, ...] = ("traced advice", "valuations", "motifs")
        refused = too_costly(self.tables, {each: self.compiled_for(each) for each in purposes}, new) if new else {}
        for entry in refused:
            self.notebook.strike_out(entry.source)
        return list(refused.values())

    def _shelves(self) -> list[str]:
        """Those of the outermost shipped files, whose notes were taken when the package was built."""
        shipped = [file for file in self.files if file.shipped]
        inner = {included for file in shipped for included in file.includes}
        return [shelf for file in shipped if file not in inner and (shelf := _shelf(file))]

    def _remark_problems(self) -> list[Problem]:
        problems, started = [], set()
        for remark, entry in self.remarks:
            directive, title = remark.sentence.directive, excerpt(entry.title)
            if isinstance(directive, Example | SearchAsks) and entry.note.kind != "maxim":
                problems.append(remark.sentence.problem(f"{title} is a valuation, and gives no advice on moves"))
            elif isinstance(directive, StartingWeight):
                highest = 1 if entry.note.kind == "drawishness" else MAX_WEIGHT
                if not 0 <= directive.weight <= highest:
                    problems.append(remark.sentence.problem(f"the weight of {title} must be from 0 to {highest:g}"))
                if (remark.file, entry) in started:
                    problems.append(remark.sentence.problem(f"{title} is given a starting weight twice in one file"))
                started.add((remark.file, entry))
        return problems

    def _with_blame(self, problems: list[Problem]) -> list[Problem]:
        """Included sentences that no longer read are put down to the sentence that changed their words."""
        broken = [
            placed for placed in self.names.sentences() if placed not in self._entries and placed.file is not self.root
        ]
        blame = []
        own = {key: alike[0] for key, alike in self.names.standing.items() if alike[0].file is self.root}
        for (kind, term), culprit in (own | self.names.displaced_by).items():
            if kind == "term" and (culprit in self._entries or key_of(culprit.sentence) is None):
                victims = [
                    excerpt(title_of(placed.sentence))
                    for placed in broken
                    if placed.file in culprit.file.includes and telltales(term) & set(stems(placed.sentence.text))
                ]
                if victims:
                    more = f" and {len(victims) - 3} more" if victims[3:] else ""
                    message = f"included sentences need these words as they were: {', '.join(victims[:3])}{more}"
                    blame.append(culprit.sentence.problem(message))
        return blame + problems

    def _in_order(self, problems: Iterable[Problem]) -> list[Problem]:
        """The rulebook's own file comes first."""
        included = {str(file.path): rank for rank, file in enumerate(self.files[:-1], 1)}
        return sorted(
            dict.fromkeys(problems),
            key=lambda problem: (included.get(problem.file, 0), problem.file, problem.line, problem.column),
        )


def _shelf(file: SourceFile) -> str | None:
    if file.path is None:
        return None
    path = locations.real(file.path)
    return path.stem if path.parent == locations.shipped_folder() else str(path)


def _without_restated(entries: list[Entry]) -> list[Entry]:
    """A sentence with no name replaces an included one that means the same, or that gives the same thing a worth."""
    latest = {entry.note.topic: entry for entry in entries if entry.name is None}

    def is_restated(entry: Entry) -> bool:
        later = latest.get(entry.note.topic)
        if later is None or entry.file not in later.file.includes:
            return False
        return entry.name is None or entry.note.advice[0].worth is not None

    return [entry for entry in entries if not is_restated(entry)]
