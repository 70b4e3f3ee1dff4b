"""`marla discover`: new maxims, found in games."""

from typing import Any

import click

from marla.cli.games import games_arguments
from marla.cli.options import jobs_option, json_option, rulebook_option, selection_options
from marla.cli.output import print_json, progress_bar, say, say_wrapped
from marla.text import counted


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
    count: int, about: tuple[str, ...], sample: int, adopt: bool, output: str | None, as_json: bool, **options: Any
) -> None:
    """Find the maxims that best explain what the rulebook gets wrong.

    Each is confirmed on games that the search did not see, so there may be fewer than you ask for.

    \b
    Example:
      marla discover masters.pgn -r mine.maxims --count 5 --adopt
    """
    from marla.cli.learning import Study
    from marla.learning.discovery.search import Discovery, terms_called

    study = Study(**options)
    destination = study.destination(output) if adopt or output else None
    terms = terms_called(study.book, about)
    with study.threads() as executor, progress_bar() as progress:
        found = Discovery(study.book, study.examples, sample, executor, progress).run(count, terms)
    weights = {entry.sentence: values[0] for entry, values in found.weights.items()}
    report: dict[str, Any] = {
        "maxims": [finding._asdict() | {"weight": weights[finding.sentence]} for finding in found.findings],
        "games": found.games,
        "positions": found.positions,
        **{f"{name}_before": mean for name, mean in found.before.means().items()},
        **{f"{name}_after": mean for name, mean in found.after.means().items()},
        "skipped": study.reader.skipped,
        "adopted": None,
    }
    if destination and found.findings:
        found.adopt(destination)
        report["adopted"] = str(destination.path)
    if as_json:
        print_json(report)
    else:
        _show(report, count)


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
