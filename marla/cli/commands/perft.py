import time

import click

from marla.cli.options import json_option
from marla.cli.output import note, print_json, say
from marla.games.positions import read_position
from marla.kernel.record import Record
from marla.player.limits import MAX_PERFT_DEPTH


@click.command("perft")
@click.argument("depth", type=click.IntRange(0, MAX_PERFT_DEPTH))
@click.argument("position", required=False)
@click.option("--divide", is_flag=True, help="Also give the count after each first move.")
@json_option
def command(depth: int, position: str | None, divide: bool, as_json: bool) -> None:
    """Count the lines of play that are DEPTH plies long.

    POSITION is a FEN, or moves from the start.

    \b
    Example:
      marla perft 5 "1. e4 e5"
    """
    record = Record(read_position(position))
    started = time.perf_counter()
    counts = {move.uci(): count for move, count in record.divide(depth).items()} if depth else {}
    nodes = sum(counts.values()) if depth else 1
    seconds = time.perf_counter() - started
    if as_json:
        print_json({"nodes": nodes, "depth": depth, "seconds": seconds} | ({"moves": counts} if divide else {}))
        return
    for move in sorted(counts) if divide else ():
        say(f"{move}: {counts[move]}")
    say(str(nodes))
    note(f"{seconds:.2f} s, {nodes / max(seconds, 1e-6):,.0f} nodes a second")
