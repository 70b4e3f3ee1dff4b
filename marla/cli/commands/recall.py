"""`marla recall`: the memory experiment."""

import shlex
from typing import TYPE_CHECKING, Any

import click

from marla.cli.board import draw_board
from marla.cli.games import GameReader, games_arguments
from marla.cli.options import json_option, rulebook_option
from marla.cli.output import beside, note, print_json, say
from marla.errors import InputError
from marla.rulebook.editing import Destination, teach
from marla.rulebook.locations import locate

if TYPE_CHECKING:
    from marla.thinking.definitions import Formation
    from marla.thinking.memory import Image, Stimulus
    from marla.thinking.recall import Experiment, Trial

BAR_WIDTH = 14
USUAL_DEFINITIONS = 10


@click.command("recall")
@games_arguments
@click.option("--test", "tests", multiple=True, required=True, metavar="PGN", help="The games to take positions from.")
@click.option("--chunks", type=click.IntRange(1), default=2500, show_default=True, help="The most chunks to learn.")
@click.option("--span", type=click.IntRange(1, 32), default=7, show_default=True, help="Chunks held at a glance.")
@click.option("--show", type=click.IntRange(0), default=0, metavar="N", help="Draw N positions as they were rebuilt.")
@click.option(
    "--definitions",
    "--print",
    "definitions",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Print the N most frequent chunks as definitions.",
)
@click.option("-o", "--output", metavar="RULEBOOK", help="Put those definitions in a rulebook that includes yours.")
@click.option("--seed", type=int, default=0, help="For the random positions.")
@rulebook_option
@json_option
def command(
    pgn: tuple[str, ...],
    strict: bool,
    tests: tuple[str, ...],
    chunks: int,
    span: int,
    show: int,
    definitions: int,
    output: str | None,
    seed: int,
    rulebook_name: str | None,
    as_json: bool,
) -> None:
    """Learn chunks from games, and rebuild unseen positions from memory.

    MARLA glances at a middlegame from each test game, keeps a few chunks in short-term memory, and sets the position
    up again from those alone. Then it does the same with the same men placed at random.

    \b
    Examples:
      marla recall masters.pgn --test recent.pgn --show 1
      marla recall masters.pgn --test recent.pgn --definitions 10 -o seen.maxims
    """
    from marla.thinking.definitions import frequent_formations
    from marla.thinking.recall import Experiment

    destination = Destination.choose(locate(rulebook_name), output) if output else None
    experiment = Experiment(GameReader(pgn, strict), GameReader(tests, strict, "Reading the test games"), chunks, seed)
    if experiment.games_in_both:
        note(f"{experiment.games_in_both:,} of the games are test games too. Each was used for one purpose only.")
    curve = experiment.curve(span)
    formations = frequent_formations(experiment.net, definitions or (USUAL_DEFINITIONS if output else 0))
    if destination:
        _define(formations, destination)
    if as_json:
        counts = {"games": experiment.games, "positions": len(experiment.masters), "span": span}
        sentences = {"definitions": [formation.sentence for formation in formations]}
        print_json(_trial_json(curve[-1]) | counts | sentences | {"curve": list(map(_trial_json, curve))})
        return
    for master, shuffled in zip(experiment.masters[:show], experiment.randoms, strict=False):
        for title, stimulus in (("From a game", master), ("The same men at random", shuffled)):
            _draw_attempt(title, stimulus, stimulus.memorize(experiment.net, curve[-1].chunks, span))
    _report(experiment, curve, span)
    for formation in formations:
        say(f"\n# Seen in {formation.frequency:.0%} of the positions studied.\n{formation.sentence}")


def _define(formations: list["Formation"], destination: Destination) -> None:
    if not formations:
        raise InputError("No chunk of three men was learned, so there is nothing to define. Raise --chunks.")
    teach(destination, [formation.sentence for formation in formations])
    note(f"Wrote {len(formations)} definitions to {destination.path}. To find the advice that goes with them:")
    about = (f"--about={shlex.quote(f'you have {formation.name}')}" for formation in formations)
    note(f"  marla discover PGN -r {shlex.quote(str(destination.path))} {' '.join(about)}")


def _trial_json(trial: "Trial") -> dict[str, Any]:
    return {
        "chunks": trial.chunks,
        "recall": trial.master.recall,
        "misplaced": trial.master.misplaced,
        "chunk_size": trial.master.chunk_size,
        "random_recall": trial.random.recall,
        "random_misplaced": trial.random.misplaced,
    }


def _report(experiment: "Experiment", curve: list["Trial"], span: int) -> None:
    last = curve[-1]
    men = sum(len(stimulus.men) for stimulus in experiment.masters) / len(experiment.masters)
    say(f"Learned {last.chunks:,} chunks from {experiment.games:,} games.")
    say(f"Shown {len(experiment.masters):,} unseen positions, of {men:.1f} men on average.")
    say(f"Held at most {span} chunks, of {last.master.chunk_size:.1f} men on average.")
    say()
    say(f"{'':8}{'from games':<{BAR_WIDTH + 18}}at random")
    say(f" chunks {'recalled':<{BAR_WIDTH + 7}}misplaced  recalled  misplaced")
    for trial in curve:
        bar = "#" * round(BAR_WIDTH * trial.master.recall)
        master = f"{trial.master.recall:6.1%} {bar:<{BAR_WIDTH}}{trial.master.misplaced:9.1%}"
        say(f"{trial.chunks:7,} {master}{trial.random.recall:10.1%}{trial.random.misplaced:11.1%}")
    say()
    say(f"Put back {last.master.recall:.1%} of the men from games, and {last.random.recall:.1%} at random.")


def _draw_attempt(title: str, stimulus: "Stimulus", held: list["Image"]) -> None:
    from marla.thinking.memory import rebuild
    from marla.thinking.men import board_of

    placed = rebuild(held)
    wrong = [man.square for man in placed.difference(stimulus.men)]
    say(f"{title}: {len(placed) - len(wrong)} of {len(stimulus.men)} men put back, {len(wrong)} misplaced")
    beside(draw_board(board_of(stimulus.men)), draw_board(board_of(placed), warned=wrong))
    say()
