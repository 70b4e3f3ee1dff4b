"""The named pawn structures and endings of a position. They are compiled once, so a usual run reads no English."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import chess

from marla.kernel.program import Program
from marla.kernel.questions import Question
from marla.kernel.record import Record
from marla.kernel.tables import Tables
from marla.language.syntax.sentences import Definition
from marla.rulebook import cache
from marla.rulebook.book import Rulebook
from marla.rulebook.entry import Entry

_STRUCTURES, _ENDINGS = "terms/structures.maxims", "terms/endgame.maxims"


class Setting(NamedTuple):
    """Conditions in their own words. In each list, a narrower one comes after a broader."""

    structures: list[str]  # as in "your opponent has the French chain"
    endings: list[str]  # as in "it is a rook ending"


def setting_of(book: Rulebook, board: chess.Board) -> Setting:
    record = Record(board)
    held = [
        words
        for words, tables in compiled_conditions(book).items()
        if Question(Program([Tables.from_bytes(b64decode(tables))])).holds(record)
    ]
    endings = [words for words in held if words.startswith("it is ")]
    return Setting([words for words in held if words not in endings], endings)


def compiled_conditions(book: Rulebook) -> dict[str, str]:
    conditions = dict(_conditions(book))
    name = f"settings-{cache.digest(cache.code_version(), *_definitions(book, conditions.values()))}"
    stored = next(cache.copies(name), None) if conditions else b"{}"
    if stored is None:
        from marla.compiler import compile_query

        reader = book.contents.notebook.reader
        tables = {words: compile_query(reader.condition(words)).to_bytes() for words in conditions}
        stored = cache.to_json({words: b64encode(table).decode() for words, table in tables.items()})
        cache.keep(name, stored)
    return dict(json.loads(stored))


def _definitions(book: Rulebook, terms: Iterable[Entry]) -> list[str]:
    """Their sentences, with those of all the terms that they rest on, since a user may define any afresh."""
    by_key: dict[str, list[Entry]] = {}
    for term in book.terms:
        if isinstance(term.source.directive, Definition):
            by_key.setdefault(term.source.directive.key, []).append(term)
    found = list(terms)
    for term in found:
        found += [used for key in term.note.terms for used in by_key.pop(key, ())]
    return [term.sentence for term in found]


def _conditions(book: Rulebook) -> Iterator[tuple[str, Entry]]:
    for term in book.terms:
        if isinstance(definition := term.source.directive, Definition):
            head = " ".join(term.source.text[: definition.body].split()).removesuffix(" when")
            words = head[:1].lower() + head[1:]
            if term.file.shipped_as == _ENDINGS and words.startswith("it is "):
                yield words, term
            elif term.file.shipped_as == _STRUCTURES and words.startswith("you have "):
                yield words, term
                yield words.replace("you have ", "your opponent has ", 1), term
