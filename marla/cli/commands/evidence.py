"""`marla evidence`: do masters follow this maxim?"""

from typing import TYPE_CHECKING, Any

import click

from marla.cli.games import games_arguments
from marla.cli.options import jobs_option, json_option, rulebook_option, selection_options
from marla.cli.output import note, print_json, progress_bar

if TYPE_CHECKING:
    from marla.rulebook.book import Rulebook


@click.command("evidence")
@click.argument("sentence")
@games_arguments
@rulebook_option
@selection_options
@click.option(
    "--examples", type=click.IntRange(0, 100), default=2, show_default=True, help="Positions to show, for and against."
)
@click.option(
    "--sample",
    type=click.IntRange(0),
    default=5_000,
    show_default=True,
    metavar="N",
    help="Weigh at most N of the positions where it applies, drawn at random. 0 weighs them all.",
)
@jobs_option
@json_option
def command(sentence: str, examples: int, sample: int, as_json: bool, **options: Any) -> None:
    """Test a maxim against games: do masters follow it?

    SENTENCE is a maxim, after any definitions that it needs, or the name of one in the rulebook. The verdict says
    whether they do it more when its condition holds than when it does not, or, if it has none, more than other
    sensible moves of a like kind. The rulebook supplies only words to that.

    \b
    Example:
      marla evidence "Move a rook to an open file." masters.pgn
    """
    from marla.cli import evidence_report
    from marla.cli.learning import Study
    from marla.learning.evidence import prepare_evidence, weigh_evidence

    study = Study(**options)
    evidence = prepare_evidence(study.book, _in_strict_words(sentence, study.book))
    with study.threads() as executor, progress_bar() as progress:
        weigh_evidence(evidence, study.examples, examples, executor, progress, sample)
    if as_json:
        print_json(evidence_report.as_data(evidence) | {"skipped": study.reader.skipped})
    else:
        evidence_report.show(evidence)


def _in_strict_words(text: str, book: "Rulebook") -> str:
    from marla.cli.teaching import print_rewording
    from marla.interactive.lessons import Interpreter
    from marla.rulebook.names import words_key

    if ("name", words_key(text)) in book.contents.names.standing:
        return text
    rulebook = "\n".join(sentence.text for sentence in book.contents.root.sentences)
    [strict], rewordings = Interpreter(rulebook, book.path, [text]).in_strict_words([text])
    for rewording in rewordings:
        print_rewording(rewording, note)
    return strict
