"""A rulebook's sentences as kernel tables. They are compiled in chunks, each cached under its sentences' meanings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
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
    from marla.rulebook.contents import Contents, Entry

Purpose: TypeAlias = Literal["advice", "traced advice", "valuations"]

SENTENCES_IN_A_CHUNK = 20  # on average
SENTENCES_IN_A_LAST_CHUNK = 4


def tables_for(contents: Contents, entries: Sequence[Entry], purpose: Purpose, *, whole: bool) -> list[Tables]:
    """Whole tables run fastest. Small chunks are quickest to bring up to date, and stand in for any not at hand."""
    tables = []
    for large in list(_large_chunks(entries)) or [[]]:
        if whole or not large or _cached(contents, large, purpose):
            tables.append(chunk_tables(contents, large, purpose))
        else:
            tables += small_tables(contents, large, purpose)
    return tables


def small_tables(contents: Contents, entries: Sequence[Entry], purpose: Purpose) -> list[Tables]:
    # Traced advice weighs moves as the plain does, so one set of chunks serves for both.
    purpose = "traced advice" if purpose == "advice" else purpose
    return [chunk_tables(contents, chunk, purpose) for chunk in small_chunks(entries)]


def too_costly(contents: Contents, new: set[Entry]) -> dict[Entry, Problem]:
    """The new sentences that the compiler refuses. Many are tried in their chunks, which will be wanted anyway."""
    refused: dict[Entry, Problem] = {}
    purposes: dict[Purpose, tuple[Entry, ...]] = {
        "traced advice": contents.of_kind("maxim"),
        "valuations": contents.of_kind("valuation", "drawishness"),
    }
    for purpose, entries in purposes.items():
        for chunk in small_chunks(entries):
            suspects = [entry for entry in chunk if entry in new]
            if suspects[1:]:
                with suppress(LanguageError):
                    chunk_tables(contents, chunk, purpose)
                    continue
            for entry in suspects:
                try:
                    chunk_tables(contents, [entry], purpose)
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


def chunk_tables(contents: Contents, chunk: list[Entry], purpose: Purpose) -> Tables:
    tables = _cached(contents, chunk, purpose)
    if tables is None:
        name = _name(chunk, purpose)
        tables = contents.compiled[name] = _compile(contents, chunk, purpose)
        if contents.root.path or (chunk and chunk[0].file.path):
            cache.keep(name, tables.to_bytes())
    return tables


def _cached(contents: Contents, chunk: list[Entry], purpose: Purpose) -> Tables | None:
    name = _name(chunk, purpose)
    if name not in contents.compiled:
        for stored in cache.copies(name):
            with suppress(ValueError):
                contents.compiled[name] = Tables.from_bytes(stored)
                break
    return contents.compiled.get(name)


def _name(chunk: list[Entry], purpose: Purpose) -> str:
    return f"tables-{digest(cache.code_version(), purpose, *(entry.note.fingerprint for entry in chunk))}"


def _compile(contents: Contents, chunk: list[Entry], purpose: Purpose) -> Tables:
    from marla.compiler import TooCostly, compile_advice, compile_valuations

    meanings: list[Any] = [contents.reading(entry).meaning for entry in chunk]
    try:
        if purpose == "valuations":
            return compile_valuations(meanings)
        return compile_advice(meanings, traced=purpose == "traced advice")
    except TooCostly as error:
        raise LanguageError([chunk[error.index].source.problem(str(error))]) from error
