import click

from marla.cli.options import json_option, rulebook_option
from marla.cli.output import print_json


@click.command("show")
@click.argument("words", nargs=-1, required=True, metavar="NAME")
@rulebook_option
@json_option
def command(words: tuple[str, ...], rulebook_name: str | None, as_json: bool) -> None:
    """Show a maxim, a valuation or a term in full.

    That is its sentence, how it was read, its weights and, for a maxim, a master's game in which it fires.

    \b
    Example:
      marla show "passed pawn"
    """
    from marla.cli.listing import print_entries
    from marla.interactive.teaching import entry_as_json
    from marla.rulebook.book import Rulebook

    book = Rulebook.load(rulebook_name)
    entry = book.contents.find(" ".join(words))
    if as_json:
        uses = [book.contents.term(key).title for key in entry.note.terms]
        print_json(
            entry_as_json(book, entry)
            | {"uses": uses, "used_by": [user.title for user in book.contents.users_of(entry)]}
        )
    else:
        print_entries(book, book.contents.find_all(" ".join(words)))
