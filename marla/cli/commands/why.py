"""`marla why`: what the rulebook sees in a position, and what the search makes of it."""

import click

from marla.cli.options import json_option, rulebook_option
from marla.cli.output import print_json, say
from marla.cli.searching import limit_options
from marla.cli.verdict_options import engine_option, syzygy_option
from marla.player.limits import Limits


@click.command("why")
@click.argument("position", required=False)
@click.option("-m", "--move", metavar="MOVE", help="Explain this move: for, against, and what nearly fired.")
@click.option("--all", "in_full", is_flag=True, help="Give every reason and valuation, and not just those that matter.")
@rulebook_option
@limit_options
@engine_option
@syzygy_option
@json_option
def command(
    position: str | None,
    move: str | None,
    in_full: bool,
    rulebook_name: str | None,
    limits: Limits,
    engine_path: str | None,
    syzygy_path: str | None,
    as_json: bool,
) -> None:
    """Explain a position, or one move in it.

    POSITION is a FEN, or moves from the start. Moves are ranked by the advice, and a short search checks it. Scores
    are in pawns, for the side to move.

    \b
    Examples:
      marla why "1. e4 e5 2. Nf3 Nc6"
      marla why "1. e4 e5 2. Nf3 Nc6" --move Ng5
    """
    from marla.cli import explaining
    from marla.coach import why_json
    from marla.coach.coach import QUICK, Coach
    from marla.coach.judge import opened_sources
    from marla.games.illegal import read_move
    from marla.games.positions import read_position
    from marla.player.choice import GameOverError
    from marla.rulebook.book import Rulebook

    board = read_position(position)
    asked = None if move is None else read_move(board, move)
    limits = limits if limits.is_bounded else QUICK
    book = Rulebook.load(rulebook_name)
    try:
        with opened_sources(engine_path, syzygy_path) as sources:
            explanation = Coach(book.hurried() if limits is QUICK else book, sources).explain(board, asked, limits)
    except GameOverError as ending:
        if as_json:
            print_json(why_json.ending_as_json(board))
        else:
            say(str(ending))
        return
    if as_json:
        print_json(why_json.as_json(explanation, of_a_move=asked is not None))
    elif asked:
        explaining.print_move_board(explanation)
        explaining.print_move(explanation, in_full=in_full)
    else:
        explaining.print_position(explanation, flipped=False, in_full=in_full)
