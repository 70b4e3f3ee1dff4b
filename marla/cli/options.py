"""Options that many commands share."""

import click

rulebook_option = click.option(
    "-r",
    "--rulebook",
    "rulebook_name",
    metavar="RULEBOOK",
    help="A .maxims file, or a shipped rulebook: standard, thesis, tal, petrosian. "
    "The default is MARLA_RULEBOOK, else your own.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
