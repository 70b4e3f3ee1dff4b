"""`marla discover`: new maxims, found in games."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from marla.cli.games import GameReader, games_arguments
from marla.cli.learning import checked_destination, jobs_option, progress_bar, say_wrapped, selection_options
from marla.cli.options import json_option, rulebook_option
from marla.cli.output import print_json, say
from marla.text import counted

if TYPE_CHECKING:
    from marla.learning.discovery.search import Discoveries


@click.command("discover")
@games_arguments
@rulebook_option
@click.option(
    "--count", type=click.IntRange(1, 500), default=10, show_default=True, help="How many maxims to look for."
)
@click.option("--about", multiple=True, metavar="TERM", help="Only maxims that use this term. May be repeated.")
@click.option(
    "--sample",
    type=click.IntRange(1_000, 600_000),
    default=150_000,
    show_default=True,
    help="The most positions to use. More find finer maxims, and take longer.",
)
@selection_options
@click.option("--adopt", is_flag=True, help="Add the maxims to the rulebook, with their weights.")
@click.option("-o", "--output", metavar="RULEBOOK", help="Adopt them into a new rulebook that includes the old one.")
@jobs_option
@json_option
def command(
    pgn: tuple[str, ...],
    strict: bool,
    rulebook_name: str | None,
    count: int,
    about: tuple[str, ...],
    sample: int,
    player: str | None,
    min_elo: int | None,
    adopt: bool,
    output: str | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Find the maxims that best explain what the rulebook gets wrong.

    Each is confirmed on games that the search did not see, so there may be fewer than you ask for.

    \b
    Example:
      marla discover masters.pgn -r mine.maxims --count 5 --adopt
    """
    from marla.learning.discovery.search import Discovery, terms_called
    from marla.learning.executor import ThreadExecutor
    from marla.learning.selection import Selection
    from marla.rulebook.book import Rulebook

    book, reader = Rulebook.load(rulebook_name), GameReader(pgn, strict)
    destination = checked_destination(book, rulebook_name, output, reader) if adopt or output else None
    terms = terms_called(book, about)
    with ThreadExecutor(jobs) as executor, progress_bar() as progress:
        examples = Selection(player, min_elo).examples(reader)
        found = Discovery(book, examples, sample, executor, progress).run(count, terms)
    report = _as_data(found) | {"skipped": reader.skipped, "adopted": None}
    if destination and found.findings:
        found.adopt(destination)
        report["adopted"] = str(destination.path)
    if as_json:
        print_json(report)
    else:
        _show(report, count)


def _as_data(found: Discoveries) -> dict[str, Any]:
    weights = {entry.sentence: values[0] for entry, values in found.weights.items()}
    return {
        "maxims": [finding._asdict() | {"weight": weights[finding.sentence]} for finding in found.findings],
        "games": found.games,
        "positions": found.positions,
        **{f"{name}_before": mean for name, mean in found.before.means().items()},
        **{f"{name}_after": mean for name, mean in found.after.means().items()},
    }


def _show(report: dict[str, Any], count: int) -> None:
    say(f"Searched {counted(report['positions'], 'position')} of {counted(report['games'], 'game')}.")
    for number, maxim in enumerate(report["maxims"], 1):
        say()
        say_wrapped(maxim["sentence"], f"{number:3}. ")
        say_wrapped(
            f"Applies in {maxim['applies']:.1%} of positions. Followed in {maxim['followed']:.1%} of those, where "
            f"{maxim['expected']:.1%} was expected. Weight {maxim['weight']:.2f}, gain {maxim['gain']:.4f}.",
            " " * 5,
        )
    say()
    if len(report["maxims"]) < count:
        say_wrapped(
            f"No {'other ' * bool(report['maxims'])}maxim held up on the held-out games. More games may show some."
        )
    if report["maxims"]:
        say_wrapped(
            f"On the held-out games, the move played now comes first in {report['top1_after']:.1%} of positions, "
            f"against {report['top1_before']:.1%} before."
        )
        say(f"Added to {report['adopted']}." if report["adopted"] else "To keep them, run this again with --adopt.")
