import sys

import click

from marla.cli.options import rulebook_option
from marla.cli.uci.engine import Engine
from marla.cli.uci.session import Session
from marla.files import as_text
from marla.player.bench import BENCH_DEPTH
from marla.rulebook.book import Rulebook


@click.command("uci")
@click.argument("task", type=click.Choice(["bench"]), required=False)
@click.argument("depth", type=click.IntRange(1), default=BENCH_DEPTH)
@rulebook_option
def command(task: str | None, depth: int, rulebook_name: str | None) -> None:
    """Be the engine for a chess GUI or lichess-bot.

    Speaks the Universal Chess Interface on standard input and output. The program marla-uci does the same, for a GUI
    that cannot pass arguments. With bench, it prints its nodes and speed as OpenBench reads them, and exits.

    \b
    Example:
      marla uci -r tal
    """
    engine = Engine(None if rulebook_name is None else Rulebook.load(rulebook_name))
    if task:
        engine.bench(depth)
    else:
        Session(engine).run(as_text(line).lstrip("\ufeff") for line in sys.stdin.buffer)
