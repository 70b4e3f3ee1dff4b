import contextlib
from typing import Any

import click

from marla.cli.options import json_option, rulebook_option
from marla.cli.output import note, print_json, say
from marla.cli.searching import advice_option, hash_option, limit_options, setting_option, threads_option
from marla.errors import InputError
from marla.games.epd import read_suite
from marla.player.limits import Limits
from marla.player.player import Player
from marla.player.solving import Attempt, attempt, is_problem
from marla.rulebook.book import Rulebook


@click.command("solve")
@click.argument("epd")
@rulebook_option
@limit_options
@setting_option("--width", "width", 0, "Moves to search at each turn; 0 is all.")
@advice_option
@threads_option
@hash_option
@json_option
def command(epd: str, rulebook_name: str | None, limits: Limits, as_json: bool, **settings: Any) -> None:
    """Try a suite of test positions, for a second each unless told otherwise.

    A position is solved by one of its best moves (bm), or by a mate within its number of moves (dm 3, or bm #3),
    but never by a move that is to be avoided (am). Where moves earn points, as in the Strategic Test Suite, they
    are added up. Ctrl-C ends the run, with the score so far.

    \b
    Example:
      marla solve win-at-chess.epd --time 0.5
    """
    suite = read_suite(epd, on_skip=lambda reason: note(f"Skipped {reason}"))
    problems = list(filter(is_problem, suite))
    if not problems:
        raise InputError(f"No position in {epd} has both a move to make and a bm, am or dm to judge it by.")
    if len(problems) < len(suite):
        note(f"Skipped {len(suite) - len(problems)} with no move to make, or no bm, am or dm.")
    player = Player(Rulebook.load(rulebook_name), **settings)
    attempts = []
    with contextlib.suppress(KeyboardInterrupt):
        for problem in problems:
            attempts.append(attempt(player, problem, limits.bounded()))
            if not as_json:
                say(attempt_text(attempts[-1]))
    solved = sum(tried.solved for tried in attempts)
    points, max_points = sum(tried.points for tried in attempts), sum(tried.max_points for tried in attempts)
    if as_json:
        score = {"points": points, "max_points": max_points} if max_points else {}
        results = list(map(attempt_json, attempts))
        print_json({"positions": len(attempts), "solved": solved, **score, "results": results})
    else:
        scored = f" Scored {points} of {max_points} points ({points / max_points:.1%})." if max_points else ""
        say(f"Solved {solved} of {len(attempts)}.{scored}")


def attempt_text(tried: Attempt) -> str:
    verdict = "solved" if tried.solved else f"missed, wanted {tried.wanted}"
    points = f" ({tried.points} of {tried.max_points} points)" if tried.max_points else ""
    return f"{tried.problem.name}: {tried.problem.board.san(tried.move)}, {verdict}{points}"


def attempt_json(tried: Attempt) -> dict[str, Any]:
    points = {"points": tried.points} if tried.max_points else {}
    return {"id": tried.problem.name, "move": tried.move.uci(), "solved": tried.solved, **points}
