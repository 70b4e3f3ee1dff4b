"""Notes on sentences, remembered from run to run, so that only what is new or touched by a definition is read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from marla.language.problems import LanguageError
from marla.language.syntax.sentences import Sentence
from marla.language.syntax.words import gerunds, stems
from marla.rulebook import cache as store
from marla.rulebook.cache import digest, shared_parses
from marla.rulebook.notes import Note

if TYPE_CHECKING:
    from marla.language.reader import Reader, Reading
    from marla.rulebook.fingerprint import Fingerprints
    from marla.rulebook.names import Names

_SMALL_WORDS = {"a", "is", "has", "you", "your", "it", "there", "of", "in", "on", "to"}
_PLAIN_NOUNS = {"king", "queen", "rook", "bishop", "knight", "pawn", "piece", "man", "square", "file", "diagonal"}


def telltales(term: str) -> set[str]:
    """Stems of which a sentence must have one if the term, given by its key, is to change how it is read."""
    words = term.split()
    if words[1:] and words[-1] in _PLAIN_NOUNS:
        # "Loose man" also makes "a loose knight", and leaves other sentences about men as they were.
        del words[-1]
    words = [word for word in words if word not in _SMALL_WORDS] or words
    return {*words, *(stem for word in words for form in gerunds(word) for stem in stems(form))}


class _Page:
    """Notes taken under some earlier definitions. Those that no change since can have touched still stand."""

    def __init__(self, stored: Mapping[str, Any], definitions: Mapping[str, str]) -> None:
        self._notes: dict[str, list[Any] | None] = stored["notes"]
        self._definitions = definitions
        self.changed = {term for term, _ in stored["definitions"].items() ^ definitions.items()}
        self._telltales = {stem for term in self.changed for stem in telltales(term)}
        self._standing: dict[str, bool] = {}

    def stands(self, text: str) -> bool:
        if text not in self._notes:
            return False
        if self.changed and text not in self._standing:
            self._standing[text] = self._is_untouched(text)
        return self._standing.get(text, True)

    def note(self, text: str) -> Note | None:
        stored = self._notes[text]
        return None if stored is None else Note.from_json(stored)

    def _is_untouched(self, text: str) -> bool:
        note = self.note(text)
        return (
            note is not None
            and self.changed.isdisjoint(note.terms)
            and self._telltales.isdisjoint(stems(text))
            and all(self.stands(self._definitions.get(term, "")) for term in note.terms)
        )


class Notebook:
    """`shelves` name the stored notes that may help. New notes are stored under `own_shelf`."""

    def __init__(
        self,
        names: Names,
        own_shelf: str | None,
        shelves: Iterable[str],
        earlier: Notebook | None = None,
    ) -> None:
        self._names, definitions = names, names.definitions
        self._definitions: Mapping[str, Sentence] = definitions
        self._texts = {term: sentence.text for term, sentence in definitions.items()}
        self._own_shelf = own_shelf
        self._shelves = list(dict.fromkeys([own_shelf, *shelves] if own_shelf else shelves))
        self._pages: dict[str, list[_Page]] = {}
        self._earlier = _Page(earlier._stored(), self._texts) if earlier else None
        self._notes: dict[str, Note | None] = {}
        self._has_read: bool = earlier._has_read if earlier else False
        self._readings: dict[Sentence, Reading] = {}
        if earlier and "reader" in vars(earlier) and earlier._definitions == definitions:
            self.reader = earlier.reader
        self.new: set[str] = set()  # the sentences that no stored note served

    @cached_property
    def reader(self) -> Reader:
        from marla.rulebook.stable_reader import StableReader

        self._has_read = True
        return StableReader(self._definitions, shared_parses(), self._names.new_terms(), self._names.shipped)

    def reading(self, sentence: Sentence) -> Reading:
        if sentence not in self._readings:
            self._readings[sentence] = self.reader.read(sentence)
        return self._readings[sentence]

    def note(self, sentence: Sentence) -> Note:
        """Raises LanguageError if the sentence cannot be read."""
        self._recall(sentence.text)
        note = self._notes[sentence.text] = self._notes.get(sentence.text) or self._take_note(sentence)
        return note

    def fingerprint(self, sentence: Sentence) -> str | None:
        """Of a sentence that is not in the rulebook, if it can be read."""
        # Its note is kept apart from the rulebook's, which the compiler has passed.
        key = f"{sentence.text} "
        if not self._recall(key):
            try:
                self._notes[key] = self._take_note(sentence)
            except LanguageError:
                self._notes[key] = None
        return note.fingerprint if (note := self._notes[key]) else None

    def strike_out(self, sentence: Sentence) -> None:
        self._notes.pop(sentence.text, None)

    def save(self) -> None:
        if self._own_shelf is None:
            return
        own = next(iter(self._pages_on(self._own_shelf)), None)
        if own is None or own.changed or not all(map(own.stands, self._notes)):
            store.keep(_notes_name(self._own_shelf), store.to_json(self._stored()))
            self._pages[self._own_shelf] = [_Page(self._stored() | {"notes": dict(self._notes)}, self._texts)]
        if self._has_read:
            shared_parses().save()

    @cached_property
    def _fingerprints(self) -> Fingerprints:
        from marla.rulebook.fingerprint import Fingerprints

        return Fingerprints()

    def _take_note(self, sentence: Sentence) -> Note:
        from marla.rulebook.noting import note_of

        note = note_of(self.reading(sentence), self._fingerprints)
        self.new.add(sentence.text)
        return note

    def _recall(self, text: str) -> bool:
        if text not in self._notes and (page := next((page for page in self._helpers() if page.stands(text)), None)):
            self._notes[text] = page.note(text)
        return text in self._notes

    def _helpers(self) -> Iterator[_Page]:
        if self._earlier:
            yield self._earlier
        for shelf in self._shelves:
            yield from self._pages_on(shelf)

    def _pages_on(self, shelf: str) -> list[_Page]:
        if shelf not in self._pages:
            copies = map(store.from_json, store.copies(_notes_name(shelf)))
            self._pages[shelf] = [
                _Page(page, self._texts) for page in copies if page.keys() == {"definitions", "notes"}
            ]
        return self._pages[shelf]

    def _stored(self) -> dict[str, Any]:
        return {"definitions": self._texts, "notes": self._notes}


def _notes_name(shelf: str) -> str:
    return f"notes-{digest(store.code_version(), shelf)}"
