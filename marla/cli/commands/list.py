import click

from marla.cli.options import json_option, rulebook_option
from marla.cli.output import note, print_json


@click.command("list")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@rulebook_option
@click.option("--own", is_flag=True, help="Leave out what the rulebook includes.")
@click.option("--kind", type=click.Choice(["maxims", "valuations", "terms", "motifs"]), help="List only these.")
@json_option
def command(words: tuple[str, ...], rulebook_name: str | None, own: bool, kind: str | None, as_json: bool) -> None:
    """List a rulebook's sentences with their weights.

    With words, list only the sentences that have them all.

    \b
    Example:
      marla list --kind maxims "passed pawn"
    """
    from marla.cli.listing import print_list
    from marla.interactive.teaching import NOUNS, entry_as_json, inventory, matching
    from marla.rulebook.book import Rulebook

    book = Rulebook.load(rulebook_name)
    everything = [entry for entry in book.contents.entries if kind in (None, f"{NOUNS[entry.note.kind]}s")]
    entries = matching((entry for entry in everything if entry.own or not own), words)
    if as_json:
        rows = [entry_as_json(book, entry) for entry in entries]
        print_json({f"{noun}s": [row for row in rows if row["kind"] == noun] for noun in dict.fromkeys(NOUNS.values())})
    elif entries:
        print_list(book, entries)
    else:
        note(f"No such sentences. The rulebook has {inventory(book)}.")
