"""`marla score`: how often the master's move comes first."""

import math
from typing import Any

import click

from marla.cli.games import games_arguments
from marla.cli.options import jobs_option, json_option, rulebook_option, selection_options
from marla.cli.output import print_json, progress_bar, say
from marla.text import counted

SEARCHED_POSITIONS = 2_000


@click.command("score")
@games_arguments
@rulebook_option
@click.option("--search", is_flag=True, help="Mix the advice with a short search.")
@click.option("--nodes", type=click.IntRange(1, 10**12), metavar="N", help="With --search, the nodes for a position.")
@click.option(
    "--sample",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help=f"Only N positions, spread evenly over the games. With --search the default is {SEARCHED_POSITIONS:,}.",
)
@selection_options
@jobs_option
@json_option
def command(search: bool, nodes: int | None, sample: int | None, as_json: bool, **options: Any) -> None:
    """Measure how often the move that was played comes first.

    Positions count from ply 11 on, if they have more than one legal move. Two moves tied first count half each.

    \b
    Example:
      marla score games.pgn -r tal --player Tal
    """
    from marla.cli.learning import Study
    from marla.learning.dataset import PLIES_PER_BATCH, Dataset
    from marla.learning.scoring import score, score_with_search

    if nodes and not search:
        raise click.UsageError("--nodes goes with --search.")
    study = Study(**options)
    dataset = Dataset.of(study.examples, PLIES_PER_BATCH // 4)
    with study.threads() as executor, progress_bar() as progress:
        if search:
            total = score_with_search(study.book, dataset, executor, progress, sample or SEARCHED_POSITIONS, nodes)
        else:
            total = score(study.book, dataset, executor, progress, sample)
    means = total.means()
    if as_json:
        print_json({"games": dataset.games, "skipped": study.reader.skipped, "positions": total.positions, **means})
        return
    sampled = "A sample of " if total.positions == (sample or search * SEARCHED_POSITIONS) else ""
    how = "with a short search" if search else "by advice alone"
    say(f"{sampled}{counted(total.positions, 'position')} from {counted(dataset.games, 'game')}, {how}.")
    for name, words in (("top1", "first"), ("top3", "in the first three")):
        error = math.sqrt(means[name] * (1 - means[name]) / total.positions)
        say(f"The move played came {words} in {means[name]:.1%} of them (give or take {2 * error:.1%}).")
    say(f"Loss: {means['loss']:.4f}, as if guessing among {math.exp(min(means['loss'], 20)):,.1f} moves.")
