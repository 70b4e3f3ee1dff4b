"""Reading what the person types: with editing and completion at a terminal, and line by line from a pipe."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from marla.cli.output import say
from marla.files import decode_narrow

LONGEST_LINE = 1 << 16

Ask: TypeAlias = Callable[[Callable[[], str]], str]
"""Is given the prompt, which may hold a running clock. Raises EOFError or KeyboardInterrupt when the person leaves."""
Options: TypeAlias = Callable[[str], Iterable[str]]
"""For the text typed so far, the words that could stand in place of its last."""


def asker(options: Options, *, has_clock: bool) -> Ask:
    if sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        return _editor(options, refresh_seconds=0.5 if has_clock else 0)
    return _read_line


def _read_line(prompt: Callable[[], str]) -> str:
    if sys.stdin is None:
        raise EOFError
    if sys.stdin.isatty():
        print(prompt(), end="", file=sys.stderr, flush=True)
    line = sys.stdin.buffer.readline(LONGEST_LINE)
    if not line:
        raise EOFError
    text = decode_narrow(line).strip()
    if not sys.stdin.isatty():
        say(f"> {text}")
    return text


def _editor(options: Options, refresh_seconds: float) -> Ask:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import CompleteEvent, Completer, Completion
    from prompt_toolkit.document import Document
    from prompt_toolkit.shortcuts import CompleteStyle

    class Words(Completer):
        def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
            text = document.text_before_cursor
            return (Completion(option, -len(text.rpartition(" ")[2])) for option in options(text))

    # Asking where the cursor is would hold up every prompt on a terminal that never answers.
    os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
    session: PromptSession[str] = PromptSession(
        completer=Words(),
        complete_while_typing=False,
        complete_style=CompleteStyle.READLINE_LIKE,
        refresh_interval=refresh_seconds,
    )
    return session.prompt
