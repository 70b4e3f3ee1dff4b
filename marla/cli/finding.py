"""What `marla find` prints and writes. A database may match a million times, so nothing is held in memory."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import TextIO

import chess

from marla.cli.board import print_board
from marla.cli.games import GameReader
from marla.cli.output import note, plain, say
from marla.coach.finding import Finder, Finding
from marla.coach.pgn_writing import Remark, first_ply, game_as_pgn
from marla.coach.spelling import fen_at
from marla.coach.words import counted, game_title, move_text, side_name
from marla.storage.atomic import replacing_text
from marla.storage.text import MEGABYTE

LINES_AT_A_TIME = 200
RESULT_NAMES = {"1-0": "White won", "1/2-1/2": "drawn", "0-1": "Black won", "*": "unfinished"}


class Search:
    def __init__(self, finder: Finder, reader: GameReader, condition: str, limit: int | None, output: str | None):
        self._finder, self._reader, self._limit, self._output = finder, reader, limit, output
        self._remark = Remark(f"here {condition.strip().removesuffix('.')}.")

    def print_text(self, *, boards: bool, listing: bool) -> None:
        lines: list[str] = []
        batch = 1 if sys.stdout.isatty() else LINES_AT_A_TIME
        for number, finding in self._findings():
            if boards:
                _draw(number, finding)
            elif listing:
                lines.append(f"{_heading(number, finding)}  {_places(finding)}")
                if len(lines) == batch:
                    _print_out(lines)
        _print_out(lines)
        for line in self._summary():
            (note if self._output == "-" else say)(line)

    def print_json(self, *, with_matches: bool) -> None:
        # Kept back until the end, so that an error leaves no half an object.
        with SpooledTemporaryFile(32 * MEGABYTE, "w+") as matches:
            comma = ""
            for number, finding in self._findings():
                if with_matches:
                    matches.write(comma + _matches_as_json(number, finding))
                    comma = ", "
            totals = self._finder.totals
            counts = {
                "games": self._reader.games,
                "skipped": self._reader.skipped,
                "positions": totals.positions,
                "matching_games": totals.games,
                "matching_positions": totals.matches,
                "results": {result: totals.results[result] for result in RESULT_NAMES},
            }
            sys.stdout.write(f'{json.dumps(counts)[:-1]}, "matches": [')
            matches.seek(0)
            shutil.copyfileobj(matches, sys.stdout)
            sys.stdout.write("]}\n")

    def _findings(self) -> Iterator[tuple[int, Finding]]:
        """Games are numbered from 1 as they stand in the files, so a skipped one keeps its number."""
        with ExitStack() as stack:
            file: TextIO | None = None
            for game in self._reader:
                if finding := self._finder.search(game):
                    if self._output is not None:
                        file = file or self._opened(stack, self._output)
                        file.write(game_as_pgn(game, {first: self._remark for first, _ in finding.spells()}))
                    yield self._reader.games + self._reader.skipped, finding
                    if self._finder.totals.games == self._limit:
                        return
            if file is None and self._output is not None:
                self._opened(stack, self._output)

    @staticmethod
    def _opened(stack: ExitStack, output: str) -> TextIO:
        return sys.stdout if output == "-" else stack.enter_context(replacing_text(output))

    def _summary(self) -> Iterator[str]:
        totals = self._finder.totals
        positions, games = counted(totals.positions, "position"), counted(self._reader.games, "game")
        yield f"It holds in {totals.matches:,} of {positions}, in {totals.games:,} of {games}."
        shares = [
            f"{name} {totals.results[result]:,} ({totals.results[result] / totals.games:.0%})"
            for result, name in RESULT_NAMES.items()
            if totals.results[result]
        ]
        if shares:
            yield f"Results: {', '.join(shares)}."
        if self._output not in (None, "-"):
            yield f"Wrote {counted(totals.games, 'game')} to {self._output}."


def _print_out(lines: list[str]) -> None:
    # Not through click, whose output a progress bar cannot keep above itself.
    if lines:
        print(plain("\n".join(lines)))
        lines.clear()


def _heading(number: int, finding: Finding) -> str:
    return f"Game {number}: {game_title(finding.game.tags)}, {finding.game.result}"


def _places(finding: Finding) -> str:
    start = first_ply(finding.game)
    spells = [((start + first) // 2 + 1, (start + last) // 2 + 1) for first, last in finding.spells()]
    places = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in spells)
    return f"at move{'' if places.isdigit() else 's'} {places}"


def _draw(number: int, finding: Finding) -> None:
    for ply, _ in finding.spells():
        fen = fen_at(finding.record, ply)
        board, moves = chess.Board(fen), finding.game.moves
        say(_heading(number, finding))
        print_board(board, lit=(moves[ply - 1].from_square, moves[ply - 1].to_square) if ply else ())
        sequel = f"and played {move_text(board, moves[ply])}" if ply < len(moves) else "and the game ended"
        say(f"{side_name(board.turn)} to move, {sequel}.\n{fen}\n")


def _matches_as_json(number: int, finding: Finding) -> str:
    record = finding.record
    return ", ".join([f'{{"game": {number}, "ply": {ply}, "fen": "{fen_at(record, ply)}"}}' for ply in finding.plies])
