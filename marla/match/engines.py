"""Another program as a contestant, over UCI."""

import contextlib
import threading
import time
from concurrent.futures import CancelledError

import chess
import chess.engine

from marla.errors import InputError
from marla.kernel.search.searcher import MATE_SCORE
from marla.match.contestant import HASH_MEGABYTES, Forfeit, Reply
from marla.player.limits import Clock, Limits
from marla.player.options import BOOLEANS

TIMEOUT_SECONDS = 10
"""How long after its time is up an engine counts as hung."""
TIMEOUT_WITHOUT_CLOCK = 600
FAIR_OPTIONS = {"Hash": HASH_MEGABYTES, "OwnBook": False}


class EngineContestant:
    def __init__(self, command: list[str], options: dict[str, str]) -> None:
        self._command, self._options = command, options
        self._engine = self._start()
        self._has_failed = False
        self._game = object()

    def new_game(self) -> None:
        if self._has_failed:
            self.close()
            self._engine, self._has_failed = self._start(), False
        self._game = object()
        # python-chess announces a new game with its first search, which must not be on the clock.
        with contextlib.suppress(Forfeit):
            self.play(chess.Board(), Limits(depth=1), None)

    def play(self, board: chess.Board, limits: Limits, their_clock: Clock | None) -> Reply:
        watchdog = threading.Timer(_timeout(limits), self.close)
        watchdog.daemon = True
        watchdog.start()
        started = time.monotonic()
        try:
            limit = _engine_limit(board, limits, their_clock)
            result = self._engine.play(board, limit, game=self._game, info=chess.engine.INFO_SCORE)
            seconds = time.monotonic() - started
        except (chess.engine.EngineError, TimeoutError, CancelledError) as error:
            self._has_failed = True
            raise Forfeit(str(error) or "the engine did not answer") from error
        finally:
            watchdog.cancel()
        if not result.move:
            raise Forfeit("the engine made no move")
        if (score := result.info.get("score")) is None:
            return Reply(result.move, None, seconds)
        return Reply(result.move, score.relative.score(mate_score=MATE_SCORE), seconds, score.relative.mate())

    def close(self) -> None:
        self._engine.close()

    def _start(self) -> chess.engine.SimpleEngine:
        try:
            engine = chess.engine.SimpleEngine.popen_uci(self._command, timeout=TIMEOUT_SECONDS, setpgrp=True)
        except (chess.engine.EngineError, TimeoutError) as error:
            raise InputError(f"{self._command[0]} does not answer as a UCI engine") from error
        try:
            engine.configure({name: value for name, value in FAIR_OPTIONS.items() if name in engine.options})
            # python-chess takes any text but "false" for true.
            engine.configure({name: BOOLEANS.get(value.lower(), value) for name, value in self._options.items()})
        except chess.engine.EngineError as error:
            engine.close()
            raise InputError(f"{self._command[0]}: {error}") from error
        return engine


def _timeout(limits: Limits) -> float:
    seconds = limits.clock.remaining if limits.clock else limits.seconds
    return TIMEOUT_WITHOUT_CLOCK if seconds is None else seconds + TIMEOUT_SECONDS


def _engine_limit(board: chess.Board, limits: Limits, their_clock: Clock | None) -> chess.engine.Limit:
    limit = chess.engine.Limit(time=limits.seconds, depth=limits.depth, nodes=limits.nodes)
    if limits.clock and their_clock:
        white, black = (limits.clock, their_clock) if board.turn == chess.WHITE else (their_clock, limits.clock)
        limit.white_clock, limit.white_inc = white.remaining, white.increment
        limit.black_clock, limit.black_inc = black.remaining, black.increment
    return limit
