"""What `marla find` prints and writes. A database may match a million times, so nothing is held in memory."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from tempfile import SpooledTemporaryFile

import chess

from marla.cli.board import draw_board
from marla.cli.games import GameReader
from marla.cli.output import note, plain, say
from marla.coach.finding import NUMBER, RESULT_NAMES, Finder, Finding, Totals
from marla.files import MEGABYTE, replacing_text
from marla.games.pgn import Game
from marla.games.pgn.writing import Remark, first_ply, game_as_pgn
from marla.games.san import fen_at, sans
from marla.games.words import game_title, move_text, side_name
from marla.text import counted

LONGEST_TITLE = 255  # of a string in EPD

Style = Callable[[Finding], str]


class Search:
    def __init__(
        self, finder: Finder, reader: GameReader, condition: str, *, limit: int | None, output: str | None, jobs: int
    ) -> None:
        self._finder, self._reader, self._limit, self._output, self._jobs = finder, reader, limit, output, jobs
        self._remark = Remark(f"here {condition.strip().removesuffix('.')}.")
        self._totals = Totals()

    def print_text(self, style: Style | None) -> None:
        for text in self._texts(style):
            print(text)  # not through click, whose output a progress bar cannot keep above itself
        for line in self._summary():
            (note if self._output == "-" else say)(line)

    def print_json(self, *, with_matches: bool) -> None:
        # Kept back until the end, so that an error leaves no half an object.
        with SpooledTemporaryFile(32 * MEGABYTE, "w+") as matches:
            for place, text in enumerate(self._texts(Finding.as_json if with_matches else None)):
                matches.write(f", {text}" if place else text)
            matches.seek(0)
            blocks = iter(lambda: matches.read(MEGABYTE), "")
            sys.stdout.writelines(self._totals.as_json(self._reader.games, self._reader.skipped, blocks))

    def _texts(self, style: Style | None) -> Iterator[str]:
        """Games are numbered from 1 as they stand in the files, so a skipped one keeps its number."""
        reader, totals = self._reader, self._totals
        with ExitStack() as stack:
            file = sys.stdout if self._output == "-" else None
            searched = reader.mapped(lambda game: self._searched(game, style), self._jobs)
            for positions, matches, result, text, written in stack.enter_context(closing(searched)):
                totals.positions += positions
                if not matches:
                    continue
                totals.matches += matches
                totals.results[result] += 1
                number = str(reader.games + reader.skipped)
                if self._output is not None:
                    # Not before the first match, so that a search with none leaves an old file as it was.
                    file = file or stack.enter_context(replacing_text(self._output))
                    file.write(written.replace(NUMBER, number))
                if text:
                    yield text.replace(NUMBER, number)
                if self._limit and totals.results.total() == self._limit:
                    return

    def _searched(self, game: Game, style: Style | None) -> tuple[int, int, str, str, str]:
        """The game's positions, matches and result, what to print, and what to write. It runs in any process."""
        finding, text, written = self._finder.search(game), "", ""
        if finding.plies and style:
            text = style(finding)
        if finding.plies and self._output is not None:
            written = _POSITION_FILES.get(kind_of(self._output), self._as_pgn)(finding)
        return finding.record.plies + 1, len(finding.plies), game.result, text, written

    def _as_pgn(self, finding: Finding) -> str:
        return game_as_pgn(finding.game, {first: self._remark for first, _ in finding.stretches()})

    def _summary(self) -> Iterator[str]:
        totals, matching = self._totals, self._totals.results.total()
        positions, games = counted(totals.positions, "position"), counted(self._reader.games, "game")
        yield f"It holds in {totals.matches:,} of {positions}, in {matching:,} of {games}."
        shares = [
            f"{name} {totals.results[result]:,} ({totals.results[result] / matching:.0%})"
            for result, name in RESULT_NAMES.items()
            if totals.results[result]
        ]
        if shares:
            yield f"Results: {', '.join(shares)}."
        if self._output is not None and self._output != "-":
            is_pgn = kind_of(self._output) == ".pgn"
            written = counted(matching, "game") if is_pgn else counted(totals.matches, "position")
            yield f"Wrote {written} to {self._output}." if matching else f"Nothing was written to {self._output}."


def as_a_line(finding: Finding) -> str:
    start = first_ply(finding.game)
    stretches = [((start + first) // 2 + 1, (start + last) // 2 + 1) for first, last in finding.stretches()]
    places = ", ".join([str(first) if first == last else f"{first}-{last}" for first, last in stretches])
    return f"{_heading(finding.game)}  at move{'' if places.isdigit() else 's'} {places}"


def as_boards(finding: Finding) -> str:
    lines, moves = [], finding.game.moves
    for ply, _ in finding.stretches():
        fen = fen_at(finding.record, ply)
        board = chess.Board(fen)
        last = (moves[ply - 1].from_square, moves[ply - 1].to_square) if ply else ()
        sequel = f"and played {move_text(board, moves[ply])}" if ply < len(moves) else "and the game ended"
        caption = f"{side_name(board.turn)} to move, {sequel}."
        lines += [_heading(finding.game), draw_board(board, lit=last), caption, fen, ""]
    return "\n".join(lines)


def _as_epd(finding: Finding) -> str:
    """`sm` is the move that was played."""
    lines, played = [], sans(finding.record)
    # An operand has no way to escape these.
    title = " ".join(plain(game_title(finding.game.tags)).replace('"', "'").replace(";", ",").split())[:LONGEST_TITLE]
    for ply in finding.plies:
        position, halfmoves, move = fen_at(finding.record, ply).rsplit(" ", 2)
        operations = [f'c0 "{title}"', f"fmvn {move}", f"hmvc {halfmoves}", f'id "game {NUMBER}, ply {ply}"']
        operations += [f"sm {san}" for san in played[ply : ply + 1]]
        lines.append(f"{position} {'; '.join(operations)};\n")
    return "".join(lines)


def _as_fens(finding: Finding) -> str:
    return "".join(f"{fen_at(finding.record, ply)}\n" for ply in finding.plies)


_POSITION_FILES: dict[str, Style] = {".epd": _as_epd, ".fen": _as_fens}


def kind_of(output: str) -> str:
    """The usual suffix of what is written under this name."""
    suffix = os.path.splitext(output)[1].lower()
    return suffix if suffix in _POSITION_FILES else ".pgn"


def _heading(game: Game) -> str:
    return f"Game {NUMBER}: {plain(game_title(game.tags))}, {game.result}"
