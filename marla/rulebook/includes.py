"""A rulebook's files: the one that was named, and all that it includes."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from marla.errors import InputError
from marla.files import read_text
from marla.language.limits import MOST_BYTES, MOST_NESTING, MOST_SENTENCES
from marla.language.problems import LanguageError, Problem
from marla.language.syntax.sentences import Include, Sentence, split
from marla.rulebook import locations
from marla.text import excerpt

_GAMES, _POSITIONS = "a file of games", "a file of positions"
_KINDS_BY_SUFFIX = {".pgn": _GAMES, ".epd": _POSITIONS, ".fen": _POSITIONS, ".bin": "an opening book"}
_OTHER_KINDS = {
    _GAMES: re.compile(r'(?:\s*+[%;].*+)*+\s*+(?:\[\s*\w+\s+"|1\. ?N?[a-h][34]\s+(?:N?[a-h][56]\s+)?[2{])'),
    _POSITIONS: re.compile(r"\s*(?:[1-8pnbrqkPNBRQK]{1,8}/){7}[1-8pnbrqkPNBRQK]{1,8} [wb]"),
    "a file of weights": re.compile(r'\s*# MARLA weights, format \d+\s+"'),
}


@dataclass(eq=False)
class SourceFile:
    path: Path | None  # None for a text that is in no file
    sentences: list[Sentence]
    includes: set["SourceFile"] = field(default_factory=set)  # directly or not

    @cached_property
    def shipped(self) -> bool:
        return self.path is not None and locations.is_shipped(self.path)

    @cached_property
    def shipped_as(self) -> str:
        """Its path among the shipped files, such as "terms/king.maxims". A user's file has none."""
        if self.path is None or not self.shipped:
            return ""
        return locations.real(self.path).relative_to(locations.shipped_folder()).as_posix()

    @property
    def is_habits(self) -> bool:
        """Whether its maxims are tables of where masters put their men, and not advice."""
        return self.shipped_as.startswith(("habits.", "habits/"))

    @property
    def gives_way(self) -> bool:
        """Whether its terms yield to later-written shipped definitions."""
        return self.shipped_as.startswith(("former-terms.", "templates/"))

    def governs(self, other: "SourceFile") -> bool:
        """Whether this file's weights and examples bear on the other's sentences."""
        return other is self or other in self.includes


def rulebook_text(path: Path) -> str:
    if os.path.exists(path):
        return _read(path)
    if path == locations.own_rulebook():
        return locations.OWN_RULEBOOK_TEXT
    raise locations.missing(path)


def _read(path: Path) -> str:
    """Another kind of file is refused in a line, and not with a mistake for each of its own."""
    if kind := _kind_by_name(path):
        raise InputError(f"{path} is {kind}, and not a rulebook.")
    text = read_text(path)
    for kind, opening in _OTHER_KINDS.items():
        if opening.match(text):
            raise InputError(f"{path} is {kind}, and not a rulebook.")
    return text


def _kind_by_name(path: Path) -> str | None:
    """A database is too large to be read as a rulebook is, and a book or a packed file is not text."""
    suffixes = [suffix.lower() for suffix in path.suffixes[-2:]]
    if locations.SUFFIX in suffixes or not os.path.isfile(path):
        return None
    return next((_KINDS_BY_SUFFIX[suffix] for suffix in suffixes if suffix in _KINDS_BY_SUFFIX), None)


def gather(root: SourceFile, beneath: Sequence[SourceFile] = ()) -> tuple[list[SourceFile], list[Problem]]:
    """Each file once, after all those that it includes, so that the root is last. `beneath` are included already."""
    gatherer = _Gatherer(beneath)
    root.includes.update(beneath)
    gatherer.visit(root)
    return gatherer.files, gatherer.problems


class _Runaway(Exception):
    """Includes without end, which are refused before anything else is read."""


class _Gatherer:
    def __init__(self, finished: Sequence[SourceFile]) -> None:
        self.files = list(finished)
        self.problems: list[Problem] = []
        self._finished = {file.path and locations.real(file.path): file for file in finished}
        self._open: list[Path | None] = []
        self._sentences = 0
        self._characters = 0

    def visit(self, file: SourceFile) -> None:
        self._count(file)
        self._open.append(file.path and locations.real(file.path))
        for sentence in file.sentences:
            if isinstance(sentence.directive, Include):
                try:
                    included = self._include(_target(sentence.directive, file.path))
                except _Runaway as error:
                    raise LanguageError([sentence.problem(str(error))]) from None
                except InputError as error:
                    self.problems.append(sentence.problem(str(error).rstrip(".")))
                else:
                    file.includes |= {included, *included.includes}
        self._finished[self._open.pop()] = file
        self.files.append(file)

    def _include(self, path: Path) -> SourceFile:
        identity = locations.real(path)
        if identity in self._open:
            circle = [*self._open[self._open.index(identity) :], identity]
            names = " includes ".join(step.name for step in circle if step)
            raise _Runaway(f"these files include each other in a circle: {names}")
        if len(self._open) > MOST_NESTING:
            raise _Runaway(f"includes are nested too deep: the limit is {MOST_NESTING}")
        if identity not in self._finished:
            self.visit(SourceFile(path, _sentences_of(_read(path), str(path))))
        return self._finished[identity]

    def _count(self, file: SourceFile) -> None:
        self._sentences += len(file.sentences)
        self._characters += max((len(sentence.source) for sentence in file.sentences), default=0)
        if self._sentences > MOST_SENTENCES:
            limit = f"have at most {MOST_SENTENCES:,} sentences"
        elif self._characters > MOST_BYTES:
            limit = f"be at most {MOST_BYTES >> 20} MB"
        else:
            return
        raise LanguageError([file.sentences[-1].problem(f"a rulebook, with all that it includes, may {limit}")])


@lru_cache(maxsize=128)
def _sentences_of(text: str, name: str) -> list[Sentence]:
    """A change reads the rulebook more than once, and what it includes has seldom changed meanwhile."""
    return split(text, name)


def _target(include: Include, including: Path | None) -> Path:
    if not include.quoted:
        if path := locations.included_by_words(include.target):
            return path
        raise InputError(
            f"nothing called {excerpt(include.target)} is shipped. You can include the standard terms, the standard "
            'valuations, the standard maxims, the primer, or a file in quotes: Include "mine.maxims"'
        )
    if "\0" in include.target:
        raise InputError(f"{include.target!r} is not the name of a file")
    path = _folder_of(including) / os.path.expanduser(include.target)
    for spelling in (path, Path(str(path).replace("\\", "/")), Path(f"{path}{locations.SUFFIX}")):
        if os.path.isfile(spelling):
            return spelling
    cause = f"{path} is not a file" if os.path.exists(path) else f"there is no file {path}"
    raise InputError(f"cannot include {excerpt(include.target)}: {cause}")


def _folder_of(path: Path | None) -> Path:
    if path is None:
        return Path()
    return (locations.real(path) if os.path.islink(path) else path).parent
