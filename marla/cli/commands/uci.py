import sys

import click

from marla.cli.options import rulebook_option
from marla.cli.uci.engine import Engine
from marla.cli.uci.session import Session
from marla.rulebook.book import Rulebook
from marla.storage.text import decode_narrow


@click.command("uci")
@rulebook_option
def command(rulebook_name: str | None) -> None:
    """Be the engine for a chess GUI or lichess-bot.

    Speaks the Universal Chess Interface on standard input and output. The program marla-uci does the same, for a GUI
    that cannot pass arguments.

    \b
    Example:
      marla uci -r tal
    """
    engine = Engine(None if rulebook_name is None else Rulebook.load(rulebook_name))
    Session(engine).run(decode_narrow(line).lstrip("\ufeff") for line in sys.stdin.buffer)
