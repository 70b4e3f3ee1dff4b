"""Another program as the source of verdicts and lines, over UCI."""

import contextlib
import logging
import os
import signal
import subprocess
import sys
from concurrent.futures import CancelledError

import chess
import chess.engine

from marla.errors import EngineError
from marla.kernel.search.searcher import MATE_SCORE
from marla.player.choice import Variation
from marla.player.limits import Limits

TIMEOUT_SECONDS = 10
"""How long after its time is up an engine counts as hung."""
SLOWEST_NODES_A_SECOND = 50_000
"""Some engines ignore a limit of nodes, so each search gets a time too."""
LONGEST_SECONDS = 600
OPTIONS = {"OwnBook": False}
_FAILURES = (chess.engine.EngineError, TimeoutError, CancelledError)

# python-chess would print a traceback for each line that it cannot parse.
logging.getLogger("chess.engine").addHandler(logging.NullHandler())


class Engine:
    """Searches as a `Player` does. Close it when done."""

    def __init__(self, path: str) -> None:
        self._path, self._game = path, object()
        self._process: int | None = None
        self._engine: chess.engine.SimpleEngine | None = None
        try:
            self._engine = self._start()
        except BaseException:
            self.close()
            raise

    def new_game(self) -> None:
        self._game = object()

    def think(self, board: chess.Board, limits: Limits) -> Variation:
        if self._engine is None:
            raise EngineError(f"The engine {self._path} has been closed.")
        seconds = limits.seconds or min(LONGEST_SECONDS, (limits.nodes or sys.maxsize) / SLOWEST_NODES_A_SECOND)
        limit = chess.engine.Limit(time=seconds, depth=limits.depth, nodes=limits.nodes)
        wanted = chess.engine.INFO_SCORE | chess.engine.INFO_PV
        try:
            result = self._engine.play(board, limit, game=self._game, info=wanted, root_moves=limits.moves or None)
        except chess.engine.EngineTerminatedError as error:
            raise self._failure("crashed") from error
        except chess.engine.EngineError as error:
            raise self._failure(f"gave a wrong answer ({error})") from error
        except (TimeoutError, CancelledError) as error:
            raise self._failure("stopped answering") from error
        if not result.move or "score" not in result.info:
            raise self._failure(f"gave no {'score' if result.move else 'move'}")
        line = result.info.get("pv", [])
        line = line if line[:1] == [result.move] and all(line) else [result.move]
        score = result.info["score"].relative
        if mate := score.mate():
            centipawns = MATE_SCORE + 1 - 2 * mate if mate > 0 else -MATE_SCORE - 2 * mate
            return Variation(line, centipawns, mate, result.info.get("depth", 1))
        return Variation(line, score.score(mate_score=MATE_SCORE), None, result.info.get("depth", 1))

    def close(self) -> None:
        self._end_processes()
        if engine := self._engine:
            self._engine = None
            engine.close()

    def _start(self) -> chess.engine.SimpleEngine:
        owner = self

        class Protocol(chess.engine.UciProtocol):
            async def initialize(self) -> None:
                owner._process = self.transport.get_pid() if self.transport else None
                await super().initialize()

        try:
            engine = self._engine = chess.engine.SimpleEngine.popen(
                Protocol, self._path, timeout=TIMEOUT_SECONDS, setpgrp=True, stderr=subprocess.DEVNULL
            )
            engine.configure({name: value for name, value in OPTIONS.items() if name in engine.options})
        except _FAILURES as error:
            raise self._failure("does not answer as a UCI engine") from error
        except OSError as error:
            raise self._failure(f"cannot be started: {error.strerror}") from error
        return engine

    def _end_processes(self) -> None:
        """The engine may be a script, with children of its own."""
        process, self._process = self._process, None
        if process and sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process, signal.SIGKILL)

    def _failure(self, what: str) -> EngineError:
        self.close()
        return EngineError(f"The engine {self._path} {what}.")
