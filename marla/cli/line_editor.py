"""Line editing, history and completion at a terminal."""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import has_completions
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.key_binding.bindings.completion import display_completions_like_readline
from prompt_toolkit.output import create_output
from prompt_toolkit.shortcuts import CompleteStyle

from marla.cli.output import plain
from marla.interactive.session import Session

MOST_CHOICES_LISTED = 48


class LineEditor(Completer):
    def __init__(self, session: Session, *, history: Path | None = None, refresh_seconds: float = 0) -> None:
        self._session, self._earlier_lines = session, ""
        # Asking where the cursor is would hold up every prompt on a terminal that never answers.
        os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
        keys = KeyBindings()
        keys.add("tab", filter=~has_completions)(self._complete)
        self._prompter: PromptSession[str] = PromptSession(
            history=FileHistory(history) if history else None,
            completer=self,
            complete_while_typing=False,
            complete_style=CompleteStyle.MULTI_COLUMN,
            key_bindings=keys,
            refresh_interval=refresh_seconds,
            output=create_output(sys.stdout if sys.stdout.isatty() else sys.stderr),
        )

    def lines(self, prompt: Callable[[], str]) -> Iterator[str]:
        """Each line of pasted text comes separately."""
        while True:
            yield from self._prompter.prompt(prompt).splitlines() or [""]

    def sentences(self, prompt: str, continuation: str) -> Iterator[str]:
        """A line that ends in a comma is joined to the next."""
        while True:
            self._earlier_lines = ""
            text = self._prompter.prompt(prompt)
            while text.rstrip().endswith(","):
                self._earlier_lines = text + "\n"
                text += "\n    " + self._prompter.prompt(continuation)
            yield text

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        for text, replaces in self._session.completions(self._earlier_lines + document.text_before_cursor):
            yield Completion(plain(text), -replaces)

    def _complete(self, event: KeyPressEvent) -> None:
        """A few choices are listed as a shell lists them. Many would fill the screen, and come as a menu."""
        buffer = event.current_buffer
        if len(list(self.get_completions(buffer.document, CompleteEvent()))) > MOST_CHOICES_LISTED:
            buffer.start_completion(insert_common_part=True)
        else:
            display_completions_like_readline(event)
