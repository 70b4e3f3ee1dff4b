from typing import TYPE_CHECKING, Any

import click

from marla.cli.options import json_option, rulebook_option
from marla.cli.output import print_json, say

if TYPE_CHECKING:
    from marla.rulebook.checking import Findings


@click.command("check")
@rulebook_option
@json_option
def command(rulebook_name: str | None, as_json: bool) -> None:
    """Find a rulebook's mistakes, and run its examples.

    Also warn of doubtful readings, repeats, contradictions, circles, and unused terms and weights. The exit status is
    1 if there is a mistake or an example fails. Warnings leave it 0.

    \b
    Example:
      marla check -r mine.maxims
    """
    from marla.cli.teaching import print_findings
    from marla.interactive.teaching import inventory
    from marla.rulebook.checking import check_file
    from marla.rulebook.locations import locate
    from marla.text import counted

    book, findings = check_file(locate(rulebook_name))
    if as_json:
        print_json(_as_json(findings))
    else:
        print_findings(findings)
    if findings.mistakes:
        raise click.ClickException(f"{counted(len(findings.mistakes), 'mistake')}.")
    if book and not as_json:
        maxims, valuations = map(book.weights.count, (book.maxims, book.valuations))
        say(f"The maxims have {counted(maxims, 'weight')}, and the valuations {valuations:,}.")
        say(f"No mistakes in {inventory(book)} and {counted(findings.examples, 'example')}.")


def _as_json(findings: "Findings") -> dict[str, Any]:
    from marla.interactive.teaching import problem_as_json

    return {
        "mistakes": list(map(problem_as_json, findings.mistakes)),
        "warnings": list(map(problem_as_json, findings.warnings)),
        "circles": [[maxim.title for maxim in circle] for circle in findings.circles],
        "unused_terms": [term.title for term in findings.unused_terms],
        "unused_weights": findings.unused_weights,
        "examples": findings.examples,
    }
