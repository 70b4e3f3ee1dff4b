"""Where annotated games go, one at a time. Each output is whole once it is finished, however few games it got."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from marla.coach.analysis import Sides
from marla.coach.annotation import AnnotatedGame
from marla.coach.report_card import Habit, ReportCard
from marla.files import replacing_text


class GamesFile:
    """PGN or HTML. Until the first game comes, a file of that name is left alone."""

    def __init__(self, path: str, kind: str, stack: ExitStack) -> None:
        self._path, self._stack = path, stack
        self._file: IO[str] | None = None
        self._page = None
        if kind == "html":
            from marla.coach.page import Page

            self._page = Page(stack.enter_context(_spool()), stack.enter_context(_spool()))

    def add(self, game: AnnotatedGame, sides: Sides | None) -> None:
        if self._file is None:
            self._file = sys.stdout if self._path == "-" else self._stack.enter_context(replacing_text(self._path))
        if self._page:
            self._page.add(game, sides)
        else:
            self._file.write(game.as_pgn())
            self._file.flush()

    def finish(self, card: ReportCard | None) -> None:
        if self._page and self._file:
            self._page.write(self._file, card)
        self._stack.close()


class JsonReport:
    def __init__(self, file: IO[str]) -> None:
        self._file, self._games = file, 0
        file.write('{"games": [')

    def add(self, number: int, game: AnnotatedGame) -> None:
        self._file.write(", " * bool(self._games) + json.dumps({"game": number} | game.as_json(), allow_nan=False))
        self._file.flush()
        self._games += 1

    def finish(self, card: ReportCard | None, skipped: int, unfinished: int) -> None:
        rest: dict[str, Any] = {"skipped": skipped, "unfinished": unfinished}
        if card:
            rest["report_card"] = {
                "player": card.player,
                "games": card.games,
                "moves": card.moves,
                "too_few_games": card.is_too_few,
                "habits": list(map(_habit_as_json, card.habits)),
            }
        self._file.write(f"], {json.dumps(rest, allow_nan=False).removeprefix('{')}\n")
        if self._file is not sys.stdout:
            self._file.seek(0)
            shutil.copyfileobj(self._file, sys.stdout)
        sys.stdout.flush()


@contextmanager
def json_report(*, is_held_back: bool) -> Iterator[JsonReport]:
    """It is held back while a file is being written, so that a closed pipe cannot cut that short."""
    with ExitStack() as stack:
        yield JsonReport(stack.enter_context(_spool()) if is_held_back else sys.stdout)


def _spool() -> IO[str]:
    return tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", newline="\n")


def _habit_as_json(habit: Habit) -> dict[str, Any]:
    return {
        "maxim": habit.maxim.title,
        "sentence": habit.maxim.sentence,
        "chances": habit.own.chances,
        "broken": habit.own.share,
        "masters": habit.masters.share,
        "cost": habit.cost,
        "examples": [
            {"game": lapse.game, "ply": lapse.ply, "fen": lapse.fen, "text": lapse.text} for lapse in habit.examples
        ],
    }
