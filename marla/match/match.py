"""Pairs of games, in which each side has White once."""

import collections
import contextlib
import itertools
import queue
import threading
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

import chess

from marla.match.contestant import Contestant
from marla.match.entrants import Entrant
from marla.match.game import PlayedGame, play_game
from marla.player.limits import Limits

FIRST_ENTRANTS_COLORS = (chess.WHITE, chess.BLACK)
"""In the two games of a pair."""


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
    called_off = threading.Event()
    free_boards: queue.SimpleQueue[list[Contestant]] = queue.SimpleQueue()
    running: collections.deque[tuple[Future[None], list[PlayedGame]]] = collections.deque()

    def play_pair(pair: list[chess.Board], finished: list[PlayedGame]) -> None:
        first, second = seated = free_boards.get()
        try:
            for color, opening in zip(FIRST_ENTRANTS_COLORS, pair, strict=False):
                finished.append(play_game({color: first, not color: second}, opening, limits, adjudicate, called_off))
        finally:
            free_boards.put(seated)

    def next_pair() -> list[PlayedGame]:
        running[0][0].result()
        return running.popleft()[1]

    try:
        with ThreadPoolExecutor(jobs) as executor, contextlib.ExitStack() as cleanup:
            for _ in range(jobs):
                free_boards.put([cleanup.enter_context(contextlib.closing(entrant.enter())) for entrant in entrants])
            cleanup.callback(called_off.set)
            boards = itertools.islice(openings, games)
            while pair := list(itertools.islice(boards, 2)):
                finished: list[PlayedGame] = []
                running.append((executor.submit(play_pair, pair, finished), finished))
                if len(running) > 2 * jobs:
                    yield next_pair()
            while running:
                yield next_pair()
    except KeyboardInterrupt:
        yield from (finished for _, finished in running if finished)
        raise
