"""What `marla annotate` does, writes and prints."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass
from typing import Any

from marla.cli.output import console, note, print_json
from marla.cli.prose import heading, paragraph
from marla.coach.analysis import FULL_NODES, Analyst, nodes_for
from marla.coach.anatomy import Anatomy
from marla.coach.annotation import AnnotatedGame
from marla.coach.notes import notes_on
from marla.coach.report_card import Habit, ReportCard, marks_text, report_card, sides_of
from marla.coach.survey import wording
from marla.coach.words import counted, game_title
from marla.games.pgn import Game
from marla.rulebook.book import Rulebook
from marla.storage.atomic import replacing_text


@dataclass(frozen=True)
class Report:
    games: list[AnnotatedGame]
    numbers: list[int]
    """Each game's place among those that were read, from 1."""
    card: ReportCard | None
    has_notes: bool


def annotate(
    book: Rulebook, games: list[Game], player: str | None, nodes: int | None, jobs: int, *, keeps_all: bool
) -> Report:
    """Unless it `keeps_all`, only the report card is wanted, and so only the player's own games and moves matter."""
    sides = None if player is None else sides_of(player, games)
    numbers = [place + 1 for place in range(len(games)) if keeps_all or sides is None or sides[place]]
    games = [games[number - 1] for number in numbers]
    watched = None if keeps_all or sides is None else [colors for colors in sides if colors]
    default = nodes_for(games)
    if nodes is None and default < FULL_NODES // 2:
        note(f"With {len(games):,} games each move gets a quick search, of {default:,} nodes. --nodes asks for more.")
    with _progress("Searching moves", sum(len(game.packed_moves) for game in games)) as advance:
        assessed = Analyst(book, nodes or default, advance).assessed(games, jobs, watched)
    anatomy, annotated = Anatomy(book), []
    with _progress("Writing notes", len(games) + (player is not None)) as advance:
        for game in assessed:
            annotated.append(AnnotatedGame(game.game, game.moves, {} if watched else notes_on(anatomy, game)))
            advance()
        card = None if player is None else report_card(anatomy, player, annotated, jobs)
    return Report(annotated, numbers, card, has_notes=not watched)


def write(report: Report, output: str, kind: str) -> None:
    with nullcontext(sys.stdout) if output == "-" else replacing_text(output) as file:
        if kind == "html":
            from marla.coach.page import page_of

            file.write(page_of(report.games, report.card))
        else:
            file.writelines(game.as_pgn() for game in report.games)


def print_summary(report: Report, output: str | None) -> None:
    """When standard output has the games, the rest goes to standard error."""
    with redirect_stdout(sys.stderr if output == "-" else sys.stdout):
        if output not in (None, "-"):
            marks = Counter(move.mark for game in report.games for move in game.moves)
            paragraph(f"Wrote {output}: {counted(len(report.games), 'game')}, with {marks_text(marks)}.")
        if report.card:
            _print_card(report, report.card)


def print_as_json(report: Report, skipped: int) -> None:
    games = [{"game": number} | game.as_json() for number, game in zip(report.numbers, report.games, strict=True)]
    found: dict[str, Any] = {"games": games if report.has_notes else [], "skipped": skipped}
    if card := report.card:
        found["report_card"] = {
            "player": card.player,
            "games": card.games,
            "moves": card.moves,
            "too_few_games": card.is_too_few,
            "habits": [_habit_as_json(report, habit) for habit in card.habits],
        }
    print_json(found)


def _print_card(report: Report, card: ReportCard) -> None:
    heading(f"Report card for {card.player}")
    for line in card.summary:
        paragraph(line)
    for place, habit in enumerate(card.habits, 1):
        name, sentence = habit.maxim.name, wording(habit.maxim)
        heading(f"{place}. {name or sentence}")
        paragraph(f"{sentence} {habit.evidence}" if name else habit.evidence, "   ")
        for lapse in habit.examples:
            title = game_title(report.games[lapse.game].game.tags)
            paragraph(f"Game {report.numbers[lapse.game]}, {title}: {lapse.text}", "   - ")
            paragraph(lapse.fen, "     ")


def _habit_as_json(report: Report, habit: Habit) -> dict[str, Any]:
    return {
        "maxim": habit.maxim.title,
        "sentence": habit.maxim.sentence,
        "chances": habit.own.chances,
        "broken": habit.own.share,
        "masters": habit.masters.share,
        "cost": habit.cost,
        "examples": [
            {"game": report.numbers[lapse.game], "ply": lapse.ply, "fen": lapse.fen, "text": lapse.text}
            for lapse in habit.examples
        ],
    }


@contextmanager
def _progress(activity: str, total: int) -> Iterator[Callable[[], object]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.progress import Progress

    with Progress(console=console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(activity, total=total)
        yield lambda: progress.advance(task)
