import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from marla.cli.options import json_option, rulebook_option
from marla.cli.output import print_json
from marla.errors import InputError
from marla.files import STANDARD_INPUT, display_name, read_text

if TYPE_CHECKING:
    from marla.interactive.lessons import Refusal, Rewording
    from marla.rulebook.editing import Change, Destination


@click.command("teach")
@click.argument("sentences", nargs=-1, metavar="[SENTENCE]...")
@rulebook_option
@click.option("-o", "--output", metavar="RULEBOOK", help="Teach a new rulebook that includes the old one.")
@click.option("--from", "notes", metavar="FILE", help="Teach a page of notes, with its headings and bullets.")
@json_option
def command(
    sentences: tuple[str, ...], rulebook_name: str | None, output: str | None, notes: str | None, as_json: bool
) -> None:
    """Add sentences to a rulebook, and see how they were read.

    With no sentence, open a dialogue with a board to try things on. "-" reads sentences from standard input. If any
    sentence is not taken, none is added, and you are offered some that would be. From a page of notes, those that are
    not taken are kept as comments.

    \b
    Examples:
      marla teach "Seize the file: Move a rook to an open file."
      marla teach --from notes.txt
    """
    from marla.cli.teaching import print_rewording, report_change
    from marla.interactive.lessons import NotTaken, Refusal, teach
    from marla.language.problems import LanguageError
    from marla.rulebook.editing import Destination
    from marla.rulebook.locations import locate

    if notes is not None and sentences:
        raise click.UsageError("Give sentences or --from, and not both.")
    destination = Destination.choose(locate(rulebook_name), output)
    if notes is not None:
        return _teach_page(destination, notes, as_json)
    texts = [read_text(STANDARD_INPUT) if sentence == STANDARD_INPUT else sentence for sentence in sentences]
    if not texts:
        from marla.cli.prompt import converse, follow
        from marla.interactive.dialogue import Dialogue, is_script

        if sys.stdin.isatty():
            if as_json:
                raise click.UsageError("--json needs a sentence: the dialogue is for people.")
            return converse(Dialogue(destination))
        texts = [read_text(STANDARD_INPUT)]
        if is_script(texts[0]) and not as_json:
            return follow(Dialogue(destination), texts[0])
    # Words that were not put in quotes are one sentence, unless each ends in a full stop.
    if not any(" " in text or "." in text for text in texts[:-1]) and " " not in texts[-1]:
        texts = [" ".join(texts)]
    try:
        change, rewordings = teach(destination, texts)
    except LanguageError as error:
        if as_json:
            others = [Refusal(problem.source_line, problem, []) for problem in error.problems]
            print_json(_as_json(destination, None, [], error.refusals if isinstance(error, NotTaken) else others))
        raise
    if as_json:
        return print_json(_as_json(destination, change, rewordings, []))
    for rewording in rewordings:
        print_rewording(rewording)
    return report_change(change)


def _teach_page(destination: "Destination", notes: str, as_json: bool) -> None:
    from marla.cli.teaching import report_page
    from marla.interactive.headings import Heading
    from marla.interactive.lessons import Refusal, Rewording
    from marla.interactive.page import teach_page

    change, lines = teach_page(destination, read_text(notes), display_name(notes))
    if as_json:
        rewordings = [line.outcome for line in lines if isinstance(line.outcome, Rewording)]
        refusals = [line.outcome for line in lines if isinstance(line.outcome, Refusal)]
        headings = [line.said for line in lines if isinstance(line.outcome, Heading)]
        print_json(_as_json(destination, change, rewordings, refusals) | {"headings": headings})
    else:
        report_page(change, lines)
    if change is None:
        raise InputError(f"No sentence of {display_name(notes)} was taken, so nothing was written.")


def _as_json(
    destination: "Destination",
    change: "Change | None",
    rewordings: Sequence["Rewording"],
    refusals: Sequence["Refusal"],
) -> dict[str, Any]:
    from marla.interactive.teaching import change_as_json, refusals_as_json, rewording_as_json

    nothing = {"rulebook": str(destination.path), "added": [], "removed": [], "warnings": []}
    understood = {"understood": list(map(rewording_as_json, rewordings))}
    return (change_as_json(change) if change else nothing) | understood | refusals_as_json(refusals)
