"""What `marla annotate` does, writes and prints."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from copy import copy

import chess

from marla.cli.annotated_output import GamesFile, json_report
from marla.cli.games import GameReader
from marla.cli.output import console, note
from marla.cli.prose import heading, paragraph
from marla.coach.analysis import FULL_NODES, Analyst, nodes_for
from marla.coach.annotation import AnnotatedGame
from marla.coach.notes import notes_on
from marla.coach.report_card import Examiner, ReportCard, marks_text, sides_of
from marla.coach.survey import wording
from marla.rulebook.book import Rulebook
from marla.rulebook.probes.running import Anatomy
from marla.text import counted


class Annotator:
    """Writes each game as soon as it is done, and then forgets it. After Ctrl-C, those that were done are kept."""

    def __init__(
        self, book: Rulebook, reader: GameReader, player: str | None, nodes: int | None, jobs: int, output: str | None
    ) -> None:
        games = list(reader)
        self._sides = None if player is None else sides_of(player, games)
        # When only the report card is wanted, only the player's own games and moves matter.
        self._has_notes = output is not None or player is None
        watched = self._sides if self._sides and not self._has_notes else [tuple(chess.COLORS)] * len(games)
        self._numbers = [number for number, colors in enumerate(watched, 1) if colors]
        self._games = [(game, colors) for game, colors in zip(games, watched, strict=True) if colors]
        self._nodes = nodes or nodes_for([game for game, _ in self._games])
        if nodes is None and self._nodes < FULL_NODES // 2:
            size = counted(len(self._games), "game")
            note(f"With {size} each move gets a quick search, of {self._nodes:,} nodes. --nodes asks for more.")
        self._anatomy, self._jobs, self._output, self._skipped = Anatomy(book), jobs, output, reader.skipped
        self._examiner = None if player is None else Examiner(self._anatomy, player, jobs)
        self._done = 0
        self._marks: Counter[str] = Counter()

    def run(self, kind: str, *, as_json: bool) -> None:
        with ExitStack() as stack:
            output = self._output
            report = stack.enter_context(json_report(is_held_back=output is not None)) if as_json else None
            file = None if output is None else GamesFile(output, kind, stack.enter_context(ExitStack()))
            # Ctrl-C reaches only the main thread, so it cannot leave anything half written.
            writer = stack.enter_context(ThreadPoolExecutor(1))

            def write(number: int, game: AnnotatedGame) -> None:
                if file:
                    file.add(game, self._sides[number - 1] if self._sides else None)
                if report and self._has_notes:
                    report.add(number, game)
                self._marks.update(move.mark for move in game.moves)
                self._done += 1

            def finish() -> ReportCard | None:
                card = self._examiner.card() if self._examiner else None
                if file:
                    file.finish(card)
                if report:
                    report.finish(card, self._skipped, len(self._games) - self._done)
                return card

            interruption = None
            is_printing = output == "-" or as_json
            plies = sum(len(game.packed_moves) for game, _ in self._games)
            with _progress(plies, is_in_the_way=is_printing and sys.stdout.isatty()) as advance:
                try:
                    self._annotate(lambda number, game: writer.submit(write, number, game).result(), advance)
                except KeyboardInterrupt as error:
                    interruption = error
                # Before the bar is taken down, which fails once the terminal has hung up.
                card = writer.submit(finish).result()
        if interruption:
            note(f"Stopped after {self._done:,} of {counted(len(self._games), 'game')}.")
        if not as_json:
            self._print_summary(card)
        if interruption:
            raise interruption

    def _annotate(self, write: Callable[[int, AnnotatedGame], None], on_move: Callable[[], object]) -> None:
        # A game keeps its moves once they are unpacked. Its copy takes them with it.
        games = ((copy(game), colors) for game, colors in self._games)
        with closing(Analyst(self._anatomy.book, self._nodes, on_move).assessed(games, self._jobs)) as assessed:
            for number, game in zip(self._numbers, assessed, strict=True):
                notes = notes_on(self._anatomy, game) if self._has_notes else {}
                write(number, AnnotatedGame(game.game, game.moves, notes))
                if self._examiner and self._sides:
                    self._examiner.add(number, game, self._sides[number - 1])

    def _print_summary(self, card: ReportCard | None) -> None:
        """When standard output has the games, the rest goes to standard error."""
        with redirect_stdout(sys.stderr if self._output == "-" else sys.stdout):
            if self._done and self._output not in (None, "-"):
                paragraph(f"Wrote {self._output}: {counted(self._done, 'game')}, with {marks_text(self._marks)}.")
            if card:
                _print_card(card)


def _print_card(card: ReportCard) -> None:
    heading(f"Report card for {card.player}")
    for line in card.summary:
        paragraph(line)
    for place, habit in enumerate(card.habits, 1):
        name, sentence = habit.maxim.name, wording(habit.maxim)
        heading(f"{place}. {name or sentence}")
        paragraph(f"{sentence} {habit.evidence}" if name else habit.evidence, "   ")
        for lapse in habit.examples:
            paragraph(f"Game {lapse.game}, {lapse.title}: {lapse.text}", "   - ")
            paragraph(lapse.fen, "     ")


@contextmanager
def _progress(total: int, *, is_in_the_way: bool) -> Iterator[Callable[[], object]]:
    if is_in_the_way or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.progress import Progress

    with Progress(console=console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("Annotating", total=total)
        yield lambda: progress.advance(task)
