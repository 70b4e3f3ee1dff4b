"""The teaching dialogue's prompt: line editing, history and completion."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import has_completions
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.key_binding.bindings.completion import display_completions_like_readline
from prompt_toolkit.output import create_output
from prompt_toolkit.shortcuts import CompleteStyle

from marla.cli.dialogue import COMMANDS, Dialogue
from marla.cli.output import plain, say
from marla.cli.teaching import inventory
from marla.errors import InputError
from marla.files import check_writable, data_folder

PROMPT = "teach> "
GOING_ON = "  ...> "
MOST_CHOICES_LISTED = 48


def converse(dialogue: Dialogue) -> None:
    # Asking where the cursor is would hold up every prompt on a terminal that never answers.
    os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
    completer = WordsThatFit(dialogue)
    session: PromptSession[str] = PromptSession(
        history=_history(),
        completer=completer,
        complete_while_typing=False,
        complete_style=CompleteStyle.MULTI_COLUMN,
        key_bindings=_tab_key(completer),
        output=create_output(sys.stdout if sys.stdout.isatty() else sys.stderr),
    )
    say(f"Teaching {dialogue.destination.path}, which has {inventory(dialogue.book)}.")
    say('Type a sentence, or "help". Each is saved as soon as it is understood.')
    while not dialogue.finished:
        try:
            completer.earlier_lines = ""
            line = session.prompt(PROMPT)
            while line.rstrip().endswith(","):
                completer.earlier_lines = line + "\n"
                line += "\n    " + session.prompt(GOING_ON)
            dialogue.hear(line)
        except KeyboardInterrupt:
            say('Type "quit" or Ctrl-D to leave.')
        except EOFError:
            return


def _tab_key(completer: Completer) -> KeyBindings:
    """A few choices are listed as a shell lists them. Many would fill the screen, and come as a menu."""
    keys = KeyBindings()

    @keys.add("tab", filter=~has_completions)
    def complete(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if len(list(completer.get_completions(buffer.document, CompleteEvent()))) > MOST_CHOICES_LISTED:
            buffer.start_completion(insert_common_part=True)
        else:
            display_completions_like_readline(event)

    return keys


class WordsThatFit(Completer):
    """Offers what the grammar allows next, or a command, or after `show` and `forget` a name."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self.earlier_lines = ""

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        text, book = self.earlier_lines + document.text_before_cursor, self._dialogue.book
        first, space, rest = text.lstrip().partition(" ")
        if space and first.lower() in ("show", "forget"):
            yield from _beginning_with(rest, (entry.name for entry in book.contents.entries if entry.name))
            return
        if not space:
            yield from _beginning_with(first, COMMANDS)
        word = "" if text[-1:].isspace() or not text else text.split()[-1].lstrip("(")
        words = book.contents.notebook.reader.complete(rest if first.lower() == "try" and space else text)
        yield from (Completion(_cased_like(word, plain(option)), -len(word)) for option in words)


def _beginning_with(typed: str, options: Iterable[str]) -> Iterator[Completion]:
    for option in options:
        if option.casefold().startswith(typed.casefold()):
            yield Completion(_cased_like(typed, plain(option)), -len(typed))


def _cased_like(typed: str, option: str) -> str:
    return typed + option[len(typed) :] if option.casefold().startswith(typed.casefold()) else option


def _history() -> History:
    with suppress(InputError):
        path = data_folder(create=True) / "teaching-history"
        check_writable(path)
        return FileHistory(path)
    return InMemoryHistory()
