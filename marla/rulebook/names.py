"""Which sentences stand, once the includes, the replacements and every `Forget` have been taken into account."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from marla.errors import InputError
from marla.language.problems import Problem
from marla.language.syntax.sentences import (
    Definition,
    Example,
    Forget,
    Motif,
    SearchAsks,
    Sentence,
    StartingWeight,
    name_key,
    term_key,
)
from marla.rulebook.includes import SourceFile
from marla.rulebook.release import Release
from marla.text import excerpt, tidy

# "term", "motif" or "name" with the key of one, or "sentence" with its words. Each key stands once.
Key: TypeAlias = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Placed:
    sentence: Sentence
    file: SourceFile


def one_line(text: str) -> str:
    return " ".join(text.split())


def words_key(text: str) -> str:
    """A name or a sentence, with its letter case, spacing, typography, form of accents and full stop evened out."""
    return name_key(unicodedata.normalize("NFC", tidy(text)).strip().removesuffix("."))


def key_of(sentence: Sentence) -> Key | None:
    """None for a sentence that is only about others."""
    if isinstance(sentence.directive, Definition):
        return "term", sentence.directive.key
    if isinstance(sentence.directive, Motif):
        return "motif", sentence.directive.key
    if sentence.directive is not None:
        return None
    return ("sentence", words_key(sentence.text)) if sentence.name is None else ("name", words_key(sentence.name))


def keys_called(name: str) -> list[Key]:
    """What a user might mean by a name, the likeliest first."""
    term = term_key(name.removesuffix("."))
    motif = term.removesuffix(" combination").removesuffix(" motif")
    return [("name", words_key(name)), ("term", term), ("motif", motif), ("sentence", words_key(name))]


def title_of(sentence: Sentence) -> str:
    if isinstance(sentence.directive, Definition):
        return sentence.directive.term
    if isinstance(sentence.directive, Motif):
        return sentence.directive.name
    return sentence.name or one_line(sentence.text)


def no_such_name(name: str, known: Iterable[Sentence], what: str = "maxim, valuation or term") -> str:
    titles = {words_key(title): title for title in map(title_of, known)}
    near = difflib.get_close_matches(words_key(name)[:200], titles, n=1, cutoff=0.75)
    return f"there is no {what} called {excerpt(name)}" + (
        f": did you mean {excerpt(titles[near[0]])}?" if near else ""
    )


class Names:
    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.release = Release(files)
        self.about_retired: list[Sentence] = []  # each `Forget`, example and starting weight whose maxim is gone
        self.problems: list[Problem] = []
        # Only a sentence with no name can have company under its key: its own file may say it twice.
        self.standing: dict[Key, list[Placed]] = {}
        self.displaced_by: dict[Key, Placed] = {}  # the sentence that replaced or forgot an included one
        self.redefined: set[Key] = set()  # the shipped terms that a user's definition replaces
        self._former: dict[Key, Key] = {}  # for what the first release took for a name, the key of its sentence
        self._remarks: list[Placed] = []
        self._seen: set[Key] = set()
        self._files = files
        for file in files:
            self._add(file)

    @property
    def definitions(self) -> dict[str, Sentence]:
        return {term: placed[0].sentence for (kind, term), placed in self.standing.items() if kind == "term"}

    @property
    def shipped(self) -> set[Sentence]:
        return {sentence for file in self._files if file.shipped for sentence in file.sentences}

    def new_terms(self) -> set[str]:
        """The keys of the shipped terms that the first release did not have."""
        shipped = (key for key, alike in self.standing.items() if key[0] == "term" and alike[0].file.shipped)
        return {key[1] for key in shipped if not self.release.had(key)}

    def is_retired(self, name: str) -> bool:
        """Whether the first release had a maxim or valuation of that name, and this rulebook has none."""
        keys = [("name", words_key(name)), ("sentence", words_key(name))]
        return self._seen.isdisjoint(keys) and any(map(self.release.had, keys))

    def changed_terms(self) -> list[Key]:
        """Those that the user has defined or forgotten."""
        last_word = self.displaced_by | {key: alike[0] for key, alike in self.standing.items()}
        return [key for key, placed in last_word.items() if key[0] == "term" and not placed.file.shipped]

    def sentences(self) -> list[Placed]:
        return [placed for alike in self.standing.values() for placed in alike]

    def find(self, name: str) -> Key | None:
        return next((key for key in self._keys_called(name) if key in self.standing), None)

    def _keys_called(self, name: str) -> list[Key]:
        keys = keys_called(name)
        return [*keys, self._former[keys[0]]] if keys[0] in self._former else keys

    def called(self, name: str) -> list[Placed]:
        found = [self.standing[key][0] for key in keys_called(name) if key in self.standing]
        if not found:
            message = no_such_name(name, (placed.sentence for placed in self.sentences()))
            raise InputError(f"T{message[1:]}{'' if message.endswith('?') else '.'}")
        return found

    def remarks(self) -> list[tuple[Placed, Placed]]:
        """Each `Example:`, starting weight and mark, with its maxim. They lapse when that is replaced or forgotten."""
        pairs = []
        for remark in self._remarks:
            assert isinstance(remark.sentence.directive, Example | StartingWeight | SearchAsks)
            name = remark.sentence.directive.name
            keys = [key for key in self._keys_called(name) if key[0] in ("name", "sentence")]
            subject = next((self.standing[key][0] for key in keys if key in self.standing), None)
            if subject and not (subject.file is not remark.file and subject.file.governs(remark.file)):
                pairs.append((remark, subject))
            elif self.is_retired(name):
                self.about_retired.append(remark.sentence)
            elif self._seen.isdisjoint(keys):
                self._refuse(remark.sentence, name, "maxim")
        return pairs

    def _add(self, file: SourceFile) -> None:
        # A `Forget` is first of all about what is included, so that a file may forget a name and use it afresh.
        forgets = [Placed(sentence, file) for sentence in file.sentences if isinstance(sentence.directive, Forget)]
        unspent = [forget for forget in forgets if not self._forget(forget)]
        uses = Counter(name_key(sentence.name) for sentence in file.sentences if sentence.name)
        for sentence in file.sentences:
            if sentence.name and sentence.former_name not in ("", sentence.name) and uses[name_key(sentence.name)] > 1:
                sentence = replace(sentence, name=sentence.former_name)  # its title or bullet may tell it apart
            if not sentence.finished:
                sentence = replace(sentence, needs_full_stop=False)
            if key := key_of(sentence):
                self._stand(key, Placed(sentence, file))
            elif isinstance(sentence.directive, Example | StartingWeight | SearchAsks):
                self._remarks.append(Placed(sentence, file))
        for forget in unspent:
            name = _forgotten_name(forget)
            if not self._forget(forget) and self._seen.isdisjoint(keys_called(name)):
                self._refuse(forget.sentence, name, "maxim, valuation or term")

    def _forget(self, forget: Placed) -> bool:
        if self.is_retired(_forgotten_name(forget)):  # and a term or a motif of that name is not what was meant
            self.about_retired.append(forget.sentence)
            return True
        key = self.find(_forgotten_name(forget))
        if key:
            del self.standing[key]
            self.displaced_by[key] = forget
        return key is not None

    def _stand(self, key: Key, placed: Placed) -> None:
        self._seen.add(key)
        if placed.sentence.former_name not in ("", placed.sentence.name):
            self._former["name", words_key(placed.sentence.former_name)] = key
        earlier = self.standing.get(key)
        if earlier and earlier[0].file is placed.file:
            if key[0] == "sentence":
                earlier.append(placed)
            else:
                self.problems.append(_twice(placed.sentence, earlier[0].sentence))
            return
        if earlier and placed.file.shipped and self._gives_way(key, placed, earlier[0]):
            return
        if earlier:
            # The new sentence takes its place in its own file, and not the old one's.
            del self.standing[key]
            self.displaced_by[key] = placed
            if key[0] == "term" and earlier[0].file.shipped and not placed.file.shipped:
                self.redefined.add(key)
        self.standing[key] = [placed]

    def _gives_way(self, key: Key, shipped: Placed, earlier: Placed) -> bool:
        """A sentence displaces only what it did in the first release, in whatever order the files are included."""
        if earlier.file.shipped:
            return shipped.file.gives_way and not self.release.had_among_terms(key)
        return not self.release.had(key)

    def _refuse(self, sentence: Sentence, name: str, what: str) -> None:
        # A suggestion is a search of every name, which a file with thousands of such mistakes cannot wait for.
        known = (placed.sentence for placed in self.sentences()) if len(self.problems) < 20 else ()
        self.problems.append(sentence.problem(no_such_name(name, known, what), max(sentence.text.find(name), 0)))


def _forgotten_name(forget: Placed) -> str:
    assert isinstance(forget.sentence.directive, Forget)
    return forget.sentence.directive.name


def _twice(second: Sentence, first: Sentence) -> Problem:
    what = "is defined twice" if second.directive else "is the name of two sentences"
    return second.problem(f"{excerpt(title_of(second))} {what} in one file: the first is on line {first.line}")
