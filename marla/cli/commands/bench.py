import time
from typing import Any

import click

from marla.cli.options import json_option, rulebook_option
from marla.cli.output import print_json, say
from marla.cli.searching import advice_option, hash_option, threads_option
from marla.player.bench import BENCH_DEPTH, BENCH_POSITIONS, run_bench
from marla.player.player import Player
from marla.rulebook.book import Rulebook


@click.command("bench")
@rulebook_option
@click.option("--depth", type=click.IntRange(1), default=BENCH_DEPTH, show_default=True, help="Plies to search.")
@advice_option
@threads_option
@hash_option
@json_option
def command(rulebook_name: str | None, depth: int, as_json: bool, **settings: Any) -> None:
    """Measure the search's speed on a fixed set of positions.

    On one thread the count of nodes is always the same for a rulebook, so it shows whether a change to the code has
    changed the search.

    \b
    Example:
      marla bench -r standard
    """
    player = Player(Rulebook.load(rulebook_name), **settings)
    started = time.process_time()
    nodes, seconds = run_bench(player, depth)
    cpu_seconds = time.process_time() - started
    speed = round(nodes / seconds)
    if as_json:
        print_json({"nodes": nodes, "seconds": seconds, "cpu_seconds": cpu_seconds, "nps": speed, "depth": depth})
    else:
        effort = f"{nodes:,} nodes in {seconds:.2f} s, {speed:,} nodes a second"
        say(f"{len(BENCH_POSITIONS)} positions to depth {depth}: {effort}")
