import sys

import click

from marla.cli.options import json_option, rulebook_option
from marla.cli.output import print_json
from marla.files import STANDARD_INPUT, read_text


@click.command("teach")
@click.argument("sentences", nargs=-1, metavar="[SENTENCE]...")
@rulebook_option
@click.option("-o", "--output", metavar="RULEBOOK", help="Teach a new rulebook that includes the old one.")
@json_option
def command(sentences: tuple[str, ...], rulebook_name: str | None, output: str | None, as_json: bool) -> None:
    """Add sentences to a rulebook, and see how they were read.

    With no sentence, open a dialogue with a board to try things on. "-" reads sentences from standard input. If any
    sentence cannot be read, none is added.

    \b
    Example:
      marla teach "Seize the file: Move a rook to an open file."
    """
    from marla.cli.teaching import report_change
    from marla.interactive.teaching import change_as_json
    from marla.rulebook.editing import Destination, teach
    from marla.rulebook.locations import locate

    destination = Destination.choose(locate(rulebook_name), output)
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
    change = teach(destination, texts)
    return print_json(change_as_json(change)) if as_json else report_change(change)
