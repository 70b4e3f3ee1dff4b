"""`marla book`: an opening book from games."""

import click

from marla.cli.games import GameReader, games_arguments
from marla.cli.options import json_option
from marla.cli.output import note, print_json, say
from marla.errors import InputError
from marla.files import check_output, write_bytes


@click.command("book")
@games_arguments
@click.option("-o", "--output", required=True, metavar="BOOK", help="The Polyglot file to write.")
@click.option("--plies", type=click.IntRange(1, 200), default=24, show_default=True, help="How deep the book goes.")
@click.option(
    "--min-games",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="A move of this many games is played at once.",
)
@click.option(
    "--min-extended",
    type=click.IntRange(min=1),
    default=2,
    show_default=True,
    help="A rarer move, of this many games, earns a bonus in MARLA's search.",
)
@click.option("-r", "--rulebook", hidden=True, expose_value=False)
@json_option
def command(
    pgn: tuple[str, ...], strict: bool, output: str, plies: int, min_games: int, min_extended: int, as_json: bool
) -> None:
    """Make a Polyglot opening book from games.

    A move's weight grows with how often, how successfully, how recently and by how strong a player it was chosen.
    Variations go in too, except their moves that are marked ? or ??.

    \b
    Example:
      marla book masters.pgn -o masters.bin --min-games 5
    """
    from marla.games.book.building import build_book

    if output == "-" and as_json:
        raise click.UsageError("-o - needs standard output for the book.")
    reader = GameReader(pgn, strict)
    check_output(output, reader.files, ".bin")
    book = build_book(reader, plies, min_games, min_extended)
    if not book.moves:
        advice = f" was played in {min_games} of them. Lower --min-games" if min_games > 1 else " was played in them"
        raise InputError(f"{reader.games:,} games were read, but no move{advice}.")
    write_bytes(output, book.content)
    if book.unread_variations:
        note(f"Variations that were cut short at an illegal or unclear move: {book.unread_variations:,}.")
    if as_json:
        counts = {"positions": book.positions, "moves": book.moves, "extended_moves": book.extended_moves}
        print_json({"games": reader.games, "skipped": reader.skipped, **counts})
    else:
        extended = f" and {book.extended_moves:,} extended moves" if book.extended_moves else ""
        tell = note if output == "-" else say
        tell(f"Wrote {output}: {book.moves:,} moves{extended} in {book.positions:,} positions.")
