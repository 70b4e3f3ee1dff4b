"""Options that many commands share."""

import click
from click.shell_completion import CompletionItem

from marla.parallel import usable_cores


def _rulebooks(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    from marla.rulebook.locations import shipped_rulebooks

    names = [CompletionItem(name) for name in shipped_rulebooks() if name.startswith(typed)]
    return names or [CompletionItem(typed, type="file")]


cores_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 256),
    default=usable_cores,
    metavar="N",
    help="Use N cores. The default is all.",
)
rulebook_option = click.option(
    "-r",
    "--rulebook",
    "rulebook_name",
    metavar="RULEBOOK",
    shell_complete=_rulebooks,
    help="A .maxims file, or a shipped rulebook: standard, thesis, tal, petrosian. "
    "The default is MARLA_RULEBOOK, else your own.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
