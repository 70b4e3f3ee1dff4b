"""Rebuilds every shipped weight, and the opening book, from a folder of games.

    python -m training.recipe FOLDER [valuations] [quick] [maxims] [styles] [book]

The folder holds `masters*.pgn` files, compressed or not, and `tal.pgn` and `petrosian.pgn`. docs/training.md says where
such games come from. No other file in it is read, so games for validation may lie beside them.
"""

import itertools
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from marla.cli.games import GameReader
from marla.cli.learning import jobs_option, progress_bar
from marla.cli.main import marla
from marla.files import write_text
from marla.games.pgn import Game
from marla.learning.packs import Lesson
from marla.learning.selection import Selection
from marla.learning.training import Training, train, trainable
from marla.learning.workers import Workers, hire
from marla.resources import shipped
from marla.rulebook.book import Rulebook
from marla.rulebook.contents import Entry
from marla.rulebook.locations import shipped_folder, shipped_path
from marla.rulebook.quick import QUICK_WEIGHTS
from marla.rulebook.weights_file import format_weights, weights_path
from training.quick import quick_rulebook

STEPS = ("valuations", "quick", "maxims", "styles", "book")
STYLES = {"tal": "Tal", "petrosian": "Tigran Petrosian"}
FIRST_YEAR = "2005"  # of the games that weigh the maxims: a third of them, and play as it is taught today
QUICK_GAMES = 12_000  # plenty for so few weights
KEPT_BACK = 5  # one of a player's games in so many is never trained on, so that his style can be tested


def style_games(path: Path, *, kept_back: bool) -> Iterator[Game]:
    return (game for number, game in enumerate(GameReader([str(path)])) if (number % KEPT_BACK == 0) == kept_back)


def fit(
    book: Rulebook, entries: Sequence[Entry], lessons: Iterable[Lesson], workers: Workers, afresh: bool
) -> Training:
    with progress_bar() as progress:
        training = train(book, entries, lessons, workers, progress, afresh=afresh)
    figures = ", ".join(f"{name} {mean:.4f}" for name, mean in training.after.means().items() if mean)
    click.echo(f"{training.games:,} games, {training.positions:,} positions. Held out: {figures}")
    return training


def write(name: str, book: Rulebook, entries: Iterable[Entry]) -> None:
    write_text(weights_path(shipped_path(name)), format_weights(book.weights.merged_into({}, entries)))


def build_valuations(masters: list[str], workers: Workers) -> None:
    book = Rulebook.load("valuations")
    # Masters resign before the elementary mates, so those keep their written weights.
    entries = [entry for entry in trainable(book, valuations=True) if "mates.maxims" not in entry.source.file]
    write(
        "valuations", fit(book, entries, Selection().lessons(GameReader(masters)), workers, afresh=True).book, entries
    )


def build_maxims(masters: list[str], workers: Workers) -> None:
    book = Rulebook.standard()
    games = (game for game in GameReader(masters) if FIRST_YEAR <= game.tags.get("Date", "")[:4] <= "9999")
    fitted = fit(book, book.maxims, Selection().lessons(games), workers, afresh=True).book
    write("standard", fitted, book.maxims)


def build_quick(masters: list[str], workers: Workers) -> None:
    book, games = quick_rulebook(), itertools.islice(GameReader(masters), QUICK_GAMES)
    fitted = fit(book, book.maxims, Selection().lessons(games), workers, afresh=True).book
    write_text(shipped_folder() / QUICK_WEIGHTS, format_weights(fitted.weights.merged_into({}, book.maxims)))


def build_style(name: str, folder: Path, workers: Workers) -> None:
    # Without its weights, a style is the standard rulebook and a few untrained maxims.
    book = Rulebook.parse(shipped_path(name).read_text(encoding="utf-8"))
    lessons = Selection(STYLES[name]).lessons(style_games(folder / f"{name}.pgn", kept_back=False))
    training = fit(book, book.maxims, lessons, workers, afresh=False)
    write(name, training.book, training.tested)


def build_book() -> None:
    games, book = shipped("training") / "openings.pgn.zst", shipped("maxims") / "openings.bin"
    marla(["book", str(games), "-o", str(book), "--min-games", "20", "--min-extended", "6"], standalone_mode=False)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("steps", nargs=-1, type=click.Choice(STEPS))
@jobs_option
def main(folder: Path, steps: tuple[str, ...], jobs: int | None) -> None:
    steps = steps or STEPS
    masters = sorted(map(str, folder.glob("masters*.pgn*")))
    missing = ["masters*.pgn"] * bool({"valuations", "maxims", "quick"} & set(steps) and not masters)
    missing += [f"{name}.pgn" for name in STYLES if "styles" in steps and not (folder / f"{name}.pgn").exists()]
    if missing:
        raise click.ClickException(f"{folder} has no {', '.join(missing)}.")
    with hire(jobs) as workers:
        for step in (step for step in STEPS if step in steps):
            click.echo(f"== {step}")
            if step == "valuations":
                build_valuations(masters, workers)
            elif step == "maxims":
                build_maxims(masters, workers)
            elif step == "quick":
                build_quick(masters, workers)
            elif step == "styles":
                for name in STYLES:
                    build_style(name, folder, workers)
            else:
                build_book()
            click.echo(f"{time.process_time():.0f} CPU-seconds so far")


if __name__ == "__main__":
    main()
