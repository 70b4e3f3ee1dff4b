import click

from marla.cli.options import json_option, rulebook_option
from marla.cli.output import print_json


@click.command("forget")
@click.argument("words", nargs=-1, required=True, metavar="NAME")
@rulebook_option
@click.option(
    "-o", "--output", metavar="RULEBOOK", help="Leave the rulebook alone, and make a new one that includes it."
)
@json_option
def command(words: tuple[str, ...], rulebook_name: str | None, output: str | None, as_json: bool) -> None:
    """Remove a maxim, a valuation or a term.

    A sentence with no name is named by its own words. Comments and layout are kept. An included file is never
    changed: the rulebook gets the sentence "Forget NAME." instead.

    \b
    Example:
      marla forget "Seize the file"
    """
    from marla.cli.teaching import report_change
    from marla.interactive.teaching import change_as_json
    from marla.rulebook.editing import Destination, forget
    from marla.rulebook.includes import rulebook_text
    from marla.rulebook.locations import locate

    source = locate(rulebook_name)
    rulebook_text(source)  # only teaching starts a rulebook that is not there
    change = forget(Destination.choose(source, output), " ".join(words))
    if as_json:
        print_json(change_as_json(change))
    else:
        report_change(change)
