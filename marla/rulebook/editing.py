"""Teaching, forgetting and saving weights. A change is made under a lock, and read in full before it is written."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from marla.errors import InputError
from marla.files import check_writable, data_folder, locked, unify_line_ends, write_bytes, write_text
from marla.language.problems import LanguageError
from marla.language.syntax.directives import DrawPolicy, PhaseCount
from marla.language.syntax.sentences import Example, Forget, Motif, SearchAsks, Sentence, StartingWeight, split
from marla.rulebook import layout, locations
from marla.rulebook.book import Rulebook
from marla.rulebook.contents import Contents
from marla.rulebook.entry import Entry
from marla.rulebook.examples import unreadable_examples
from marla.rulebook.includes import SourceFile, gather, rulebook_text
from marla.rulebook.names import Key, Names, Placed, key_of, keys_called, title_of, words_key
from marla.rulebook.weights_file import format_weights, read_weights, weights_path
from marla.text import excerpt


@dataclass(frozen=True)
class Destination:
    """The file that a change goes to, and the text that it starts with if it is not there yet."""

    path: Path
    first_text: str

    @classmethod
    def choose(cls, source: Path, output: Path | str | None = None) -> "Destination":
        """`source` is what `-r` named, and `output` what `-o` did. Refuses now whatever would fail later."""
        path = source if output is None else Path(os.path.expanduser(output))
        if locations.is_shipped(path):
            raise InputError(
                f"{path.stem} is shipped with MARLA, and is never changed. "
                "Add -o NEW.maxims to make a rulebook of your own that includes it."
            )
        if path == locations.own_rulebook():
            data_folder(create=True)
        check_writable(path)
        if output is None:
            own = path == locations.own_rulebook()
            return cls(path, locations.OWN_RULEBOOK_TEXT if own else locations.NEW_RULEBOOK_TEXT)
        _check_name(path, source)
        return cls(path, _derived_text(source, path))

    def text(self) -> str:
        return rulebook_text(self.path) if os.path.exists(self.path) else self.first_text

    def write(self, text: str) -> None:
        original = self.path.read_bytes() if os.path.isfile(self.path) else b""
        write_bytes(self.path, layout.encoded_like(text, original))


@dataclass
class Change:
    """What was done to a rulebook."""

    book: Rulebook
    text_before: str
    text_after: str
    added: list[Sentence] = field(default_factory=list)
    removed: list[Sentence] = field(default_factory=list)
    replaced: dict[Sentence, Sentence] = field(default_factory=dict)  # for a new sentence, the old one


def teach(destination: Destination, texts: Iterable[str]) -> Change:
    """Adds the sentences of all the texts, or raises LanguageError and adds none."""
    lessons = [finished(text) for text in texts]
    if not any(map(split, lessons)):
        raise InputError("There is no sentence to teach.")
    with locked(destination.path):
        draft = _Draft(destination)
        for number, lesson in enumerate(lessons, 1):
            draft.add(lesson, f"sentence {number}" if lessons[1:] else "")
        return draft.commit()


def forget(destination: Destination, name: str) -> Change:
    """Takes the file's own sentence out, or writes `Forget NAME.` for an included one."""
    with locked(destination.path):
        draft = _Draft(destination)
        draft.forget(name)
        try:
            return draft.commit()
        except LanguageError:
            _refuse_if_needed(Rulebook.of_text(destination.text(), destination.path).contents, name)
            raise


def _refuse_if_needed(contents: Contents, name: str) -> None:
    term = contents.find(name)
    if users := [excerpt(user.title) for user in contents.users_of(term)]:
        more = f" and {len(users) - 3} more" if users[3:] else ""
        raise InputError(f"{excerpt(term.title)} cannot be forgotten while it is used by {', '.join(users[:3])}{more}.")


def undo(destination: Destination, change: Change) -> Rulebook:
    with locked(destination.path):
        if destination.text() != change.text_after:
            raise InputError(f"{destination.path} has been changed since, so that cannot be undone.")
        book = Rulebook.of_text(change.text_before, destination.path, change.book)
        destination.write(change.text_before)
        return book


def save_weights(book: Rulebook, entries: Iterable[Entry], destination: Destination) -> None:
    """Stores the book's weights for these entries. The destination's other weights stay as they are."""
    with locked(destination.path):
        write_weights(book, entries, weights_path(destination.path))
        # Last, so that a new rulebook is never seen without its weights.
        if not os.path.exists(destination.path):
            destination.write(destination.first_text)


def write_weights(book: Rulebook, entries: Iterable[Entry], path: Path) -> None:
    """Like `save_weights`, to any weights file: the recipe for the shipped weights needs this."""
    with locked(path):
        write_text(path, format_weights(book.weights.merged_into(read_weights(path), entries)))


def _check_name(output: Path, source: Path) -> None:
    """A new rulebook must not be taken for weights, nor share another rulebook's."""
    if str(output) == "-" or locations.real(output).suffix == ".weights":
        raise InputError(f"-o names a new rulebook, such as new{locations.SUFFIX}, and {output} cannot be one.")
    weights = weights_path(output)
    for other in filter(os.path.isfile, (source, Path(f"{output}{locations.SUFFIX}"))):
        if not os.path.exists(output) and locations.real(weights_path(other)) == locations.real(weights):
            raise InputError(f"{output} would share {weights} with {other}. Choose another name.")


def _derived_text(source: Path, output: Path) -> str:
    """The first text of a rulebook that includes another. One that exists is kept, and so must include it already."""
    text = rulebook_text(source)
    if locations.real(source) == locations.real(output):
        raise InputError(f"-o names a new rulebook, and {output} is the one being read. Leave -o out to change it.")
    if os.path.exists(source):
        text = locations.include_sentence(source, output) + "\n"
    else:
        source = locations.shipped_path("standard")
    if os.path.exists(output):
        files, _ = gather(SourceFile(output, split(rulebook_text(output), str(output))))
        if locations.real(source) not in (locations.real(file.path) for file in files if file.path):
            raise InputError(f"{output} is already there, and does not include {source.name}. Choose another name.")
    return text


def finished(text: str) -> str:
    """Gives the last sentence its full stop, ahead of any comment."""
    text = unify_line_ends(text).replace("\ufeff", "")
    last = split(text)[-1:]
    return layout.rewritten(
        text, {sentence: f"{sentence.text[sentence.lead :]}." for sentence in last if not sentence.finished}
    )


class _Draft:
    """New sentences keep their own text until the end, so that a mistake is shown where it was typed."""

    def __init__(self, destination: Destination) -> None:
        self._destination = destination
        self._text = destination.text()
        self._old = split(self._text, str(destination.path))
        self._by_identity = {_identity(sentence): sentence for sentence in self._old}
        self._forgets = {
            key: sentence
            for sentence in self._old
            if isinstance(sentence.directive, Forget)
            for key in keys_called(sentence.directive.name)
        }
        self._lessons: list[tuple[str, list[Sentence]]] = []
        self._new: list[Sentence] = []
        self._removed: list[Sentence] = []
        self._replaced: dict[Sentence, Sentence] = {}

    def add(self, text: str, label: str = "") -> None:
        sentences = split(text, label)
        self._lessons.append((text, sentences))
        for sentence in sentences:
            if isinstance(sentence.directive, Forget) and self._forget_own(sentence.directive.name):
                continue
            self._new.append(sentence)
            self._displace(sentence)

    def forget(self, name: str) -> None:
        names = self._names()
        sentence = self._own_first(names.called(name)).sentence
        # A maxim or a term may have a motif's name.
        title = title_of(sentence) + " combination" * isinstance(sentence.directive, Motif)
        title = "the " * names.is_retired(title) + title  # or it would be taken for the retired maxim
        self.add(f'Forget "{title.removesuffix(".")}".' if set(title) & set(".:#") else f"Forget {title}.")

    def commit(self) -> Change:
        contents = Contents(self._root())
        if self._replace_restated(contents):
            contents = Contents(self._root(), contents)
        if problems := unreadable_examples(self._new):
            raise LanguageError(problems)
        text = self._new_text()
        # Reading the text that will be written proves that it opens, weights and all.
        path = self._destination.path
        book = Rulebook(Contents(SourceFile(path, split(text, str(path))), contents))
        if text != self._text or not os.path.exists(path):
            self._destination.write(text)
        return Change(book, self._text, text, self._new, self._removed, self._replaced)

    def _kept(self) -> list[Sentence]:
        gone = {*self._removed, *self._replaced.values()}
        return [sentence for sentence in self._old if sentence not in gone]

    def _root(self) -> SourceFile:
        return SourceFile(self._destination.path, self._kept() + self._new)

    def _names(self) -> Names:
        return Names(gather(self._root())[0])

    def _displace(self, new: Sentence) -> None:
        """Teaching a name again replaces its sentence, and takes back a `Forget` of it."""
        identity = _identity(new)
        if (old := self._by_identity.pop(identity, None)) and old not in self._removed:
            self._replaced[new] = old
        if old := self._forgets.pop(identity, None):
            self._removed.append(old)

    def _forget_own(self, name: str) -> bool:
        """Removes the file's own sentences of that name and about it. True if that is all there is to do."""
        names = self._names()
        if names.find(name) is None:
            return False
        placed = self._own_first(names.called(name))
        key = key_of(placed.sentence)
        assert key is not None
        # To forget one's own sense of a term is to go back to the included one.
        is_own_term = key[0] in ("term", "motif") and placed.file.path == self._destination.path
        for sentence in [sentence for sentence in self._new if _concerns(sentence, key)]:
            self._new.remove(sentence)
            self._replaced.pop(sentence, None)
        self._removed += [sentence for sentence in self._kept() if _concerns(sentence, key)]
        return is_own_term or key not in self._names().standing

    def _own_first(self, found: list[Placed]) -> Placed:
        return min(found, key=lambda placed: placed.file.path != self._destination.path)

    def _replace_restated(self, contents: Contents) -> bool:
        """A sentence with no name replaces one of the file's own that means the same, or values the same thing."""
        nameless = [entry for entry in contents.entries if entry.own and entry.name is None]
        fresh = set(self._new)
        old = {entry.note.topic: entry.source for entry in nameless if entry.source not in fresh}
        restated = {
            entry.source: old.pop(entry.note.topic)
            for entry in nameless
            if entry.source in fresh and entry.source not in self._replaced and entry.note.topic in old
        }
        self._replaced |= restated
        return bool(restated)

    def _new_text(self) -> str:
        changes = dict.fromkeys(self._removed, "") | {
            old: layout.own_words_above(new) + layout.as_written(new) for new, old in self._replaced.items()
        }
        text = layout.rewritten(self._text, changes)
        at_the_end = set(self._new) - self._replaced.keys()
        for lesson, sentences in self._lessons:
            rest = layout.rewritten(lesson, {sentence: "" for sentence in sentences if sentence not in at_the_end})
            text = layout.appended(text, rest)
        return text


def _identity(sentence: Sentence) -> Key:
    """A new sentence replaces an old one of the same identity."""
    if isinstance(sentence.directive, StartingWeight):
        return "weight", words_key(sentence.directive.name)
    if isinstance(sentence.directive, PhaseCount):
        return "phase", " ".join(sentence.directive.kinds)
    if isinstance(sentence.directive, DrawPolicy):
        return "draw", str(sentence.directive.after_move)
    return key_of(sentence) or ("remark", " ".join(sentence.text.split()))


def _concerns(sentence: Sentence, key: Key) -> bool:
    if isinstance(sentence.directive, Example | StartingWeight | SearchAsks):
        return key[0] in ("name", "sentence") and key in keys_called(sentence.directive.name)
    return key_of(sentence) == key
