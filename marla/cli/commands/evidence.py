"""`marla evidence`: do masters follow this maxim?"""

import click

from marla.cli.games import GameReader, games_arguments
from marla.cli.learning import jobs_option, progress_bar, selection_options
from marla.cli.options import json_option, rulebook_option
from marla.cli.output import print_json


@click.command("evidence")
@click.argument("sentence")
@games_arguments
@rulebook_option
@selection_options
@click.option(
    "--examples", type=click.IntRange(0, 100), default=2, show_default=True, help="Positions to show, for and against."
)
@click.option(
    "--sample",
    type=click.IntRange(0),
    default=5_000,
    show_default=True,
    metavar="N",
    help="Weigh at most N of the positions where it applies, drawn at random. 0 weighs them all.",
)
@jobs_option
@json_option
def command(
    sentence: str,
    pgn: tuple[str, ...],
    strict: bool,
    rulebook_name: str | None,
    player: str | None,
    min_elo: int | None,
    examples: int,
    sample: int,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Test a maxim against games: do masters follow it?

    SENTENCE is a maxim, after any definitions that it needs, or the name of one in the rulebook.

    \b
    Example:
      marla evidence "Move a rook to an open file." masters.pgn
    """
    from marla.cli import evidence_report
    from marla.learning.evidence import prepare_evidence, weigh_evidence
    from marla.learning.executor import ThreadExecutor
    from marla.learning.selection import Selection
    from marla.rulebook.book import Rulebook

    evidence, reader = prepare_evidence(Rulebook.load(rulebook_name), sentence), GameReader(pgn, strict)
    with ThreadExecutor(jobs) as executor, progress_bar() as progress:
        weigh_evidence(evidence, Selection(player, min_elo).examples(reader), examples, executor, progress, sample)
    if as_json:
        print_json(evidence_report.as_data(evidence) | {"skipped": reader.skipped})
    else:
        evidence_report.show(evidence)
