"""A rulebook's sentences as kernel tables. They are compiled in chunks, each cached under its sentences' meanings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from marla.kernel.program import Program
from marla.kernel.tables import Tables
from marla.language.problems import LanguageError, Problem
from marla.rulebook import cache
from marla.rulebook.cache import digest

if TYPE_CHECKING:
    from marla.language import meaning as m
    from marla.rulebook.entry import Entry
    from marla.rulebook.notebook import Notebook

Purpose: TypeAlias = Literal["advice", "traced advice", "valuations", "motifs"]

SENTENCES_IN_A_CHUNK = 20  # on average
SENTENCES_IN_A_LAST_CHUNK = 4


class TableCache:
    """The tables of chunks of sentences. Those of a rulebook that is in a file are kept on disk too."""

    def __init__(self, notebook: Notebook, is_in_a_file: bool, earlier: TableCache | None) -> None:
        self._notebook, self._is_in_a_file = notebook, is_in_a_file
        self._tables: dict[str, Tables] = dict(earlier._tables) if earlier else {}

    def of(self, chunk: list[Entry], purpose: Purpose) -> Tables:
        tables = self.at_hand(chunk, purpose)
        if tables is None:
            name = _name(chunk, purpose)
            tables = self._tables[name] = self._compile(chunk, purpose)
            if self._is_in_a_file or (chunk and chunk[0].file.path):
                cache.keep(name, tables.to_bytes())
        return tables

    def at_hand(self, chunk: list[Entry], purpose: Purpose) -> Tables | None:
        name = _name(chunk, purpose)
        if name not in self._tables:
            for stored in cache.copies(name):
                with suppress(ValueError):
                    self._tables[name] = Tables.from_bytes(stored)
                    break
        return self._tables.get(name)

    def _compile(self, chunk: list[Entry], purpose: Purpose) -> Tables:
        from marla.compiler import TooCostly, compile_advice, compile_motifs, compile_valuations

        meanings: list[Any] = [self._notebook.reading(entry.source).meaning for entry in chunk]
        try:
            if purpose == "valuations":
                return compile_valuations(meanings)
            if purpose == "motifs":
                return compile_motifs(meanings)
            return compile_advice(meanings, traced=purpose == "traced advice")
        except TooCostly as error:
            raise LanguageError([chunk[error.index].source.problem(str(error))]) from error


def tables_for(compiled: TableCache, entries: Sequence[Entry], purpose: Purpose, *, whole: bool) -> list[Tables]:
    """Whole tables run fastest. Small chunks are quickest to bring up to date, and stand in for any not at hand."""
    tables = []
    for large in list(_large_chunks(entries)) or [[]]:
        if whole or not large or compiled.at_hand(large, purpose):
            tables.append(compiled.of(large, purpose))
        else:
            tables += small_tables(compiled, large, purpose)
    return tables


def small_tables(compiled: TableCache, entries: Sequence[Entry], purpose: Purpose) -> list[Tables]:
    # Traced advice weighs moves as the plain does, so one set of chunks serves for both.
    purpose = "traced advice" if purpose == "advice" else purpose
    return [compiled.of(chunk, purpose) for chunk in small_chunks(entries)]


def too_costly(
    compiled: TableCache, purposes: Mapping[Purpose, Sequence[Entry]], new: set[Entry]
) -> dict[Entry, Problem]:
    """The new sentences that the compiler refuses. Many are tried in their chunks, which will be wanted anyway."""
    refused: dict[Entry, Problem] = {}
    for purpose, entries in purposes.items():
        for chunk in small_chunks(entries):
            suspects = [entry for entry in chunk if entry in new]
            if suspects[1:]:
                with suppress(LanguageError):
                    compiled.of(chunk, purpose)
                    continue
            for entry in suspects:
                try:
                    compiled.of([entry], purpose)
                except LanguageError as error:
                    refused[entry] = error.problems[0]
    return refused


def question_program(query: m.Select | m.Test) -> Program:
    from marla.compiler import TooCostly, compile_query

    try:
        return Program([compile_query(query)])
    except TooCostly as error:
        raise LanguageError([Problem(str(error))]) from error


def _large_chunks(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """What is shipped is kept apart from the user's, so that the tables built with the package still serve."""
    return (list(chunk) for _, chunk in groupby(entries, key=lambda entry: entry.file.shipped))


def small_chunks(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """A chunk ends where a sentence's own fingerprint says so. An edit then leaves every other chunk as it was."""
    for large in _large_chunks(entries):
        *chunks, last = _cut(large, SENTENCES_IN_A_CHUNK)
        # New sentences come at the end, so the chunks are smallest there.
        yield from filter(None, chunks + ([last] if large[0].file.shipped else _cut(last, SENTENCES_IN_A_LAST_CHUNK)))


def _cut(entries: list[Entry], usual_size: int) -> list[list[Entry]]:
    chunks: list[list[Entry]] = [[]]
    for entry in entries:
        chunks[-1].append(entry)
        if int(entry.note.fingerprint, 16) % usual_size == 0 or len(chunks[-1]) == 2 * usual_size:
            chunks.append([])
    return chunks


def _name(chunk: list[Entry], purpose: Purpose) -> str:
    return f"tables-{digest(cache.code_version(), purpose, *(entry.note.fingerprint for entry in chunk))}"
