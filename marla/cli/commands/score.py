"""`marla score`: how often the master's move comes first."""

import math

import click

from marla.cli.games import GameReader, games_arguments
from marla.cli.learning import jobs_option, progress_bar, selection_options
from marla.cli.options import json_option, rulebook_option
from marla.cli.output import print_json, say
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
def command(
    pgn: tuple[str, ...],
    strict: bool,
    rulebook_name: str | None,
    search: bool,
    nodes: int | None,
    sample: int | None,
    player: str | None,
    min_elo: int | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Measure how often the move that was played comes first.

    Positions count from ply 11 on, if they have more than one legal move. Two moves tied first count half each.

    \b
    Example:
      marla score games.pgn -r tal --player Tal
    """
    from marla.learning.dataset import PLIES_PER_BATCH, Dataset
    from marla.learning.executor import ThreadExecutor
    from marla.learning.scoring import score, score_with_search
    from marla.learning.selection import Selection
    from marla.rulebook.book import Rulebook

    if nodes and not search:
        raise click.UsageError("--nodes goes with --search.")
    book, reader = Rulebook.load(rulebook_name), GameReader(pgn, strict)
    dataset = Dataset.of(Selection(player, min_elo).examples(reader), PLIES_PER_BATCH // 4)
    with ThreadExecutor(jobs) as executor, progress_bar() as progress:
        if search:
            total = score_with_search(book, dataset, executor, progress, sample or SEARCHED_POSITIONS, nodes)
        else:
            total = score(book, dataset, executor, progress, sample)
    means = total.means()
    if as_json:
        print_json({"games": dataset.games, "skipped": reader.skipped, "positions": total.positions, **means})
        return
    sampled = "A sample of " if total.positions == (sample or search * SEARCHED_POSITIONS) else ""
    how = "with a short search" if search else "by advice alone"
    say(f"{sampled}{counted(total.positions, 'position')} from {counted(dataset.games, 'game')}, {how}.")
    for name, words in (("top1", "first"), ("top3", "in the first three")):
        error = math.sqrt(means[name] * (1 - means[name]) / total.positions)
        say(f"The move played came {words} in {means[name]:.1%} of them (give or take {2 * error:.1%}).")
    say(f"Loss: {means['loss']:.4f}, as if guessing among {math.exp(min(means['loss'], 20)):,.1f} moves.")
