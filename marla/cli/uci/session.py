"""Reads commands without ever waiting for the engine, so that `stop`, `isready` and `quit` act at once."""

import contextlib
import importlib.metadata
import queue
import threading
from collections.abc import Callable, Iterable
from functools import partial

import chess

from marla.cli.uci.engine import OPTIONS, Engine, cause_of, inform, send
from marla.cli.uci.perft import perft_lines
from marla.cli.uci.requests import Game, read_depth, read_go, read_option
from marla.errors import InputError
from marla.kernel.search.searcher import MAX_DEPTH
from marla.player.bench import BENCH_DEPTH
from marla.player.limits import MAX_PERFT_DEPTH
from marla.player.timekeeper import Timekeeper
from marla.text import excerpt

GRACE_SECONDS = 0.4
"""At the end of input, how long a bounded search may go on."""
PERFT_GRACE_SECONDS = 60
"""Scripts send `quit` straight after `go perft`, and expect the count."""

_NO_POSITION = "there is no position, since the last one was refused"


class Session:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._game = Game()
        self._tasks: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._unanswered: list[Timekeeper] = []
        self._perfts: list[threading.Event] = []
        self._has_begun_searching = threading.Event()
        self._has_quit = False
        self._commands: dict[str, Callable[[str], object]] = {
            "uci": self._identify,
            "isready": self._answer_ready,
            "setoption": lambda text: self._tasks.put(partial(engine.set_option, *read_option(text))),
            "ucinewgame": lambda _: self._tasks.put(engine.new_game),
            "position": lambda text: self._game.set(text.split(), inform),
            "go": self._go,
            "bench": self._bench,
            "stop": self._stop_all,
            "ponderhit": self._ponderhit,
            "debug": lambda _: None,
            "register": lambda _: None,
            "quit": self._quit,
        }

    def run(self, lines: Iterable[str]) -> None:
        self._worker.start()
        self._tasks.put(self._engine.get_ready)
        with contextlib.suppress(KeyboardInterrupt):
            for line in lines:
                self._obey(line)
                if self._has_quit:
                    break
            self._finish()

    def _finish(self) -> None:
        """What a script asked for is answered, even if the rulebook was still loading when its input ended."""
        self._tasks.put(None)
        self._stop_open_ended()
        if self._unanswered:
            self._has_begun_searching.wait()
            self._worker.join(GRACE_SECONDS)
        self._stop()
        self._worker.join(PERFT_GRACE_SECONDS)
        self._stop_all("")
        self._worker.join()

    def _obey(self, line: str) -> None:
        """The protocol has an engine skip unknown words and read the rest of the line."""
        words = line.split()
        name = next((word for word in words if word in self._commands), None)
        if words and words[0] != name:
            inform(f"unknown command {excerpt(words[0])}")
        try:
            if name:
                self._commands[name](line.partition(name)[2].strip())
        except InputError as error:
            inform(f"{name} is refused: {error}")

    def _identify(self, _: str) -> None:
        send(f"id name MARLA {importlib.metadata.version('marla')}")
        send("id author the MARLA project")
        for option in OPTIONS:
            send(option.declaration())
        send("uciok")

    def _answer_ready(self, _: str) -> None:
        if self._unanswered:
            send("readyok")
        else:
            self._tasks.put(partial(send, "readyok"))

    def _go(self, text: str) -> None:
        self._stop_open_ended()
        words, board = text.split(), self._game.board
        if "perft" in words:
            depth = read_depth(words[words.index("perft") + 1 :][:1], MAX_PERFT_DEPTH)
            if board is None:
                raise InputError(_NO_POSITION)
            self._perfts.append(stopped := threading.Event())
            self._tasks.put(partial(self._perft, board, depth, stopped))
            return
        timekeeper = read_go(words, board or chess.Board.empty(), inform)
        self._unanswered.append(timekeeper)
        self._tasks.put(partial(self._search, board, timekeeper))

    def _perft(self, board: chess.Board, depth: int, stopped: threading.Event) -> None:
        for line in perft_lines(board, depth, stopped.is_set):
            send(line)
        self._perfts.remove(stopped)

    def _bench(self, text: str) -> None:
        self._stop_open_ended()
        self._tasks.put(partial(self._engine.bench, read_depth(text.split(), MAX_DEPTH) if text else BENCH_DEPTH))

    def _search(self, board: chess.Board | None, timekeeper: Timekeeper) -> None:
        self._has_begun_searching.set()
        # A `go` gets its one `bestmove` whatever happens.
        line = list(timekeeper.limits.moves or board.legal_moves)[:1] if board else []
        try:
            if board:
                line = self._engine.go(board, timekeeper)
            else:
                inform(_NO_POSITION)
        except Exception as error:  # a GUI reads no further than `bestmove`
            inform(cause_of(error))
        finally:
            timekeeper.wait_until_may_answer()
            self._unanswered.remove(timekeeper)
            send(f"bestmove {' ponder '.join(move.uci() for move in line[:2]) or '0000'}")

    def _stop_all(self, _: str) -> None:
        self._stop()
        for stopped in self._perfts.copy():
            stopped.set()

    def _stop(self) -> None:
        for timekeeper in self._unanswered.copy():
            timekeeper.stop()

    def _stop_open_ended(self) -> None:
        for timekeeper in self._unanswered.copy():
            if timekeeper.is_open_ended:
                timekeeper.stop()

    def _ponderhit(self, _: str) -> None:
        for timekeeper in self._unanswered.copy():
            timekeeper.ponderhit()

    def _quit(self, _: str) -> None:
        self._has_quit = True
        self._stop()

    def _work(self) -> None:
        while task := self._tasks.get():
            try:
                task()
            except Exception as error:  # an engine that dies loses the game
                inform(cause_of(error))
