"""What the commands that learn from games share: their options, and a progress bar."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import click

from marla.cli.games import Command, GameReader
from marla.cli.output import console, paragraph

if TYPE_CHECKING:
    from marla.rulebook.book import Rulebook
    from marla.rulebook.editing import Destination

say_wrapped = partial(paragraph, one_line_in_pipe=True)
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="How many cores to use. The default is all."
)


def selection_options(command: Command) -> Command:
    """Adds the parameters `player` and `min_elo`, for a Selection."""
    player = click.option("--player", metavar="NAME", help="Only this player's moves. A surname is enough.")
    min_elo = click.option(
        "--min-elo", type=click.IntRange(min=0), metavar="N", help="Only the moves of players rated N or more."
    )
    return player(min_elo(command))


def checked_destination(book: Rulebook, name: str | None, output: str | None, reader: GameReader) -> Destination:
    """Whatever would stop the result from being written is refused now, and not after the work."""
    from marla.files import check_output
    from marla.rulebook import locations
    from marla.rulebook.book import Rulebook
    from marla.rulebook.editing import Destination
    from marla.rulebook.weights_file import weights_path

    destination = Destination.choose(locations.locate(name), output)
    for path in (destination.path, weights_path(destination.path)):
        check_output(path, reader.files)
    if output:
        Rulebook.of_text(destination.text(), destination.path, book)
    return destination


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Shows a bar from the first report on, by when the bar for reading the games has gone."""
    if not sys.stderr.isatty():
        yield lambda activity, share: None
        return
    from rich.progress import Progress

    bar = Progress(console=console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("", total=1)

    def report(activity: str, share: float) -> None:
        bar.start()
        bar.update(task, description=activity, completed=min(share, 0.999))

    try:
        yield report
    finally:
        bar.live.stop()
