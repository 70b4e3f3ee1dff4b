"""Reading a large PGN text on several cores. Reading holds the GIL, so the work goes to forked processes."""

import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from marla.games.pgn.files import MAX_GAME_CHARACTERS, read_pieces
from marla.games.pgn.game import Game, Skip
from marla.games.unpack import DamagedFileError
from marla.parallel import submitted_ahead

if TYPE_CHECKING:
    from concurrent.futures import Executor

SEGMENT_CHARACTERS = 500_000
LEAST_SEGMENTS = 3
"""A shorter text is read before the processes would have started."""

Result = TypeVar("Result")

# The scanner begins a new game here whatever came before, even an unclosed comment.
_BETWEEN_GAMES = re.compile(r'(?:1-0|0-1|1/2-1/2|\*)\n\n+(?=\[Event ")')
_work: Callable[[Game], Any]


class SharedReader(Generic[Result]):
    """Gives `work(game)` in place of each game, in order. Its results must pickle. Close it afterwards."""

    def __init__(self, work: Callable[[Game], Result], jobs: int) -> None:
        self._work = work
        self._jobs = jobs if sys.platform == "linux" else 1
        self._pool: Executor | None = None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def read_pieces(self, name: str, pieces: Iterable[str]) -> Iterator[Result | Skip]:
        if self._jobs == 1:
            yield from _map_games(self._work, name, pieces, 0)
            return
        splitter = _Splitter(iter(pieces))
        futures = (self._executor().submit(_read_segment, name, *segment) for segment in splitter.segments())
        for future in submitted_ahead(futures, 2 * self._jobs):
            yield from future.result()
        yield from _map_games(self._work, name, splitter.rest(), splitter.lines)

    def _executor(self) -> "Executor":
        if self._pool is None:
            import multiprocessing
            from concurrent.futures import ProcessPoolExecutor

            context = multiprocessing.get_context("fork")
            self._pool = ProcessPoolExecutor(self._jobs, context, _initialize_worker, (self._work,))
        return self._pool


class _Splitter:
    """Cuts whole games off the front of a text. Its end, and whatever is odd, are left to be read in the usual way."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self.lines = 0
        self._pieces = pieces
        self._text = ""
        self._damage: DamagedFileError | None = None

    def segments(self) -> Iterator[tuple[str, int]]:
        """Yields each segment with the number of lines before it."""
        try:
            for piece in self._pieces:
                self._text += piece
                while len(self._text) >= (2 if self.lines else LEAST_SEGMENTS) * SEGMENT_CHARACTERS:
                    cut = _BETWEEN_GAMES.search(self._text, SEGMENT_CHARACTERS, MAX_GAME_CHARACTERS)
                    if cut is None:
                        return
                    segment, self._text = self._text[: cut.end()], self._text[cut.end() :]
                    yield segment, self.lines
                    self.lines += segment.count("\n")
        except DamagedFileError as damage:
            self._damage = damage

    def rest(self) -> Iterator[str]:
        yield from chain([self._text], self._pieces)
        if self._damage:
            raise self._damage


def _map_games(work: Callable[[Game], Result], name: str, pieces: Iterable[str], lines: int) -> Iterator[Result | Skip]:
    for found in read_pieces(name, pieces):
        if isinstance(found, Skip):
            yield replace(found, line=found.line + lines)
        else:
            found.line += lines
            yield work(found)


def _initialize_worker(work: Callable[[Game], Any]) -> None:
    """A worker leaves Ctrl-C to its parent, and must not outlive a parent that is killed."""
    import multiprocessing

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def _read_segment(name: str, segment: str, lines_before: int) -> list[Any]:
    return list(_map_games(_work, name, [segment], lines_before))
