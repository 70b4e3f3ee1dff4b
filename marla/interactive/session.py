"""What a game and a teaching dialogue share: command dispatch, completion, and searches that a front end runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from marla.errors import InputError
from marla.interactive.events import Command, Event, Help, Refused
from marla.language.problems import LanguageError
from marla.rulebook.book import Rulebook


@dataclass(frozen=True)
class Search:
    """Slow work that the front end runs, on any thread, and whose result it passes to `Session.resume`."""

    work: Callable[[], Any]
    then: Callable[[Any], Iterable[Event]]
    move_now: Callable[[], None] | None = None
    """Ends a search for MARLA's move at once. Other searches have a small fixed budget, and are just abandoned."""

    def run(self) -> object:
        try:
            return self.work()
        except (InputError, LanguageError) as error:
            if self.move_now:  # a game cannot go on without MARLA's move
                raise
            return Refused(error)


class Completion(NamedTuple):
    text: str
    replaces: int  # how many of the typed characters


class Session(ABC):
    """Call `start`, then `handle` for each input and `resume` for each `search`, until `is_finished`.

    The command "undo" is the method `_undo`, which is given the command's argument if it has one.
    """

    COMMANDS: ClassVar[Mapping[str, Command]]
    INTRODUCTION: ClassVar[str]
    SYNONYMS: ClassVar[Mapping[str, str]] = {"exit": "quit", "?": "help"}

    search: Search | None = None
    """The search that the session is waiting for. It takes no input meanwhile."""
    is_finished = False

    def start(self) -> list[Event]:
        return []

    def handle(self, line: str) -> list[Event]:
        """Acts on a line of input. A mistake in it gives a `Refused` event, and never ends the session."""
        if self.search or self.is_finished:
            return [Refused(InputError("This is over." if self.is_finished else "MARLA is still thinking."))]
        return self._collect(self._dispatch(line.strip()))

    def resume(self, search: Search, result: object) -> list[Event]:
        """Goes on with what `search.run` returned. The result of an abandoned search is ignored."""
        if search is not self.search:
            return []
        self.search = None
        return self._collect([result] if isinstance(result, Refused) else search.then(result))

    def stop_search(self) -> None:
        """Makes MARLA move now, or abandons any other search."""
        if self.search and self.search.move_now:
            self.search.move_now()
        else:
            self.search = None

    @abstractmethod
    def completions(self, text: str) -> Iterable[Completion]:
        """The ways in which the text typed so far could go on."""

    @abstractmethod
    def _split(self, line: str) -> tuple[str, str]:
        """The word in the line that may be a command, and its argument."""

    @abstractmethod
    def _handle_text(self, line: str) -> Iterable[Event]:
        """Acts on a line that is not a command."""

    def _dispatch(self, line: str) -> Iterator[Event]:
        word, argument = self._split(line)
        name = self.SYNONYMS.get(word.lower(), word.lower())
        if name not in self.COMMANDS:
            yield from self._handle_text(line)
        elif self.COMMANDS[name].argument:
            yield from getattr(self, f"_{name}")(argument) or ()
        elif argument:
            raise InputError(f'Type "{name}" by itself.')
        else:
            yield from getattr(self, f"_{name}")() or ()

    def _collect(self, events: Iterable[Event]) -> list[Event]:
        collected: list[Event] = []
        try:
            collected.extend(events)
        except (InputError, LanguageError) as error:
            collected.append(Refused(error))
        return collected

    def _help(self) -> Iterator[Event]:
        yield Help(self.INTRODUCTION, self.COMMANDS)

    def _quit(self) -> None:
        self.is_finished = True


def beginning_with(typed: str, options: Iterable[str]) -> list[Completion]:
    return [Completion(option, len(typed)) for option in options if option.casefold().startswith(typed.casefold())]


def next_words(book: Rulebook, text: str) -> list[Completion]:
    """What the grammar allows in place of the last word of an unfinished sentence."""
    word = "" if text[-1:].isspace() or not text else text.split()[-1].lstrip("(")
    return [Completion(option, len(word)) for option in book.contents.notebook.reader.complete(text)]
