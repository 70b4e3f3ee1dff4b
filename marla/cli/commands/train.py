"""`marla train`: fit weights to games."""

from typing import TYPE_CHECKING, Any

import click

from marla.cli.games import games_arguments
from marla.cli.options import jobs_option, json_option, rulebook_option, selection_options
from marla.cli.output import note, print_json, progress_bar
from marla.errors import InputError

if TYPE_CHECKING:
    from marla.rulebook.book import Rulebook
    from marla.rulebook.entry import Entry


@click.command("train")
@games_arguments
@rulebook_option
@click.option("--all", "everything", is_flag=True, help="Fit the included sentences too.")
@click.option("--valuations", is_flag=True, help="Fit the valuations to the games' results, and not the maxims.")
@selection_options
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster that has this scheduler.")
@click.option("-o", "--output", metavar="RULEBOOK", help="Write a new rulebook that includes the old one.")
@click.option("--gains", is_flag=True, help="List what each sentence gains, and how often it applies.")
@click.option("--dry-run", is_flag=True, help="Report, and write nothing.")
@json_option
def command(
    everything: bool,
    valuations: bool,
    scheduler: str | None,
    output: str | None,
    gains: bool,
    dry_run: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Fit the weights of your maxims to the moves of masters.

    Some games are held out, and the new weights are written only if they do better on those. --player fits the
    included maxims too, and so does a rulebook that has none of its own.

    \b
    Examples:
      marla train masters.pgn -r mine.maxims
      marla train games.pgn -r standard --player Capablanca -o capablanca.maxims
    """
    from marla.cli import training_report
    from marla.cli.learning import Study
    from marla.learning.cluster import Cluster
    from marla.learning.training import train
    from marla.rulebook.editing import save_weights
    from marla.rulebook.weights_file import weights_path

    study = Study(**options)
    destination = None if dry_run else study.destination(output)
    entries = _free_entries(study.book, valuations, everything or study.selection.player is not None)
    with study.threads() if scheduler is None else Cluster(scheduler) as executor, progress_bar() as progress:
        training = train(study.book, entries, study.examples, executor, progress)
        report = training_report.compose(training, study.selection, study.reader.skipped, gains)
    if destination and (training.improved or (not destination.path.exists() and output)):
        save_weights(training.book, training.tested if training.improved else [], destination)
    report["written"] = str(weights_path(destination.path)) if destination and training.improved else None
    if as_json:
        print_json(report)
    else:
        training_report.show(report, training.of_moves)


def _free_entries(book: "Rulebook", valuations: bool, everything: bool) -> list["Entry"]:
    from marla.learning.training import trainable

    entries, sort = trainable(book, valuations=valuations), "valuations" if valuations else "maxims"
    if not entries:
        other = " To fit its valuations, add --valuations." if book.valuations and not valuations else ""
        raise InputError(f"The rulebook has no {sort} to train. Add some with `marla teach`.{other}")
    own = [entry for entry in entries if entry.own]
    if not own and not everything:
        note(f"The rulebook has no {sort} of its own, so the included ones are fitted.")
    return entries if everything or not own else own
