"""Pairs of games, in which each side has White once."""

import collections
import contextlib
import itertools
import queue
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import chess

from marla.match.contestant import Contestant
from marla.match.entrants import Entrant
from marla.match.game import PlayedGame, play_game
from marla.parallel import submitted_ahead
from marla.player.limits import Limits

FIRST_ENTRANTS_COLORS = (chess.WHITE, chess.BLACK)
"""The first entrant's color in each game of a pair."""


def play_match(
    entrants: tuple[Entrant, Entrant],
    openings: Iterable[chess.Board],
    games: int,
    limits: Limits,
    *,
    jobs: int = 1,
    adjudicate: bool = False,
) -> Generator[list[PlayedGame], None, None]:
    """Takes an opening for each game, and yields each pair in order; the last is one game if `games` is odd.

    Closing the generator ends the match. Ctrl-C does too, once every finished game has been yielded.
    """
    cancelled = threading.Event()
    idle: queue.SimpleQueue[list[Contestant]] = queue.SimpleQueue()
    unreported: collections.deque[list[PlayedGame]] = collections.deque()

    def play_pair(pair: list[chess.Board], finished: list[PlayedGame]) -> None:
        first, second = seated = idle.get()
        try:
            for color, opening in zip(FIRST_ENTRANTS_COLORS, pair, strict=False):
                finished.append(play_game({color: first, not color: second}, opening, limits, adjudicate, cancelled))
        finally:
            idle.put(seated)

    def submit_pairs() -> Iterator[Future[None]]:
        boards = itertools.islice(openings, games)
        while pair := list(itertools.islice(boards, 2)):
            unreported.append([])
            yield executor.submit(play_pair, pair, unreported[-1])

    try:
        with ThreadPoolExecutor(jobs) as executor, contextlib.ExitStack() as cleanup:
            for _ in range(jobs):
                idle.put([cleanup.enter_context(contextlib.closing(entrant.enter())) for entrant in entrants])
            cleanup.callback(cancelled.set)
            for future in submitted_ahead(submit_pairs(), 2 * jobs):
                future.result()
                yield unreported.popleft()
    except KeyboardInterrupt:
        yield from filter(None, unreported)
        raise
