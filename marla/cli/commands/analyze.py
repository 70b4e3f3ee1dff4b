import sys
from collections.abc import Iterator
from typing import Any

import chess
import click
from click.core import ParameterSource

from marla.cli.options import json_option, rulebook_option
from marla.cli.output import note, print_json, say
from marla.cli.searching import FiniteRange, advice_option, hash_option, limit_options, setting_option, threads_option
from marla.games.positions import read_position
from marla.games.words import after
from marla.player.choice import Branch, Choice, GameOverError, Variation
from marla.player.limits import Limits
from marla.player.player import Player
from marla.player.scores import score_text, tablebase_result
from marla.rulebook.book import Rulebook

SELECTIVE_WIDTH = 5
MODELS = ("human", "mate")
NOT_FOR_MODELS = ("cutoff", "lines", "trust", "advice", "tree_plies", "syzygy_path", "threads", "hash_megabytes")


@click.command("analyze")
@click.argument("position", required=False)
@rulebook_option
@click.option(
    "--search",
    type=click.Choice(["full", "selective", *MODELS]),
    default="full",
    help="Every move; only the best-advised; a hundred positions, thought aloud; or checks and threats of mate.",
)
@limit_options
@setting_option("--width", "width", None, f"Moves to search at each turn; 0 is all. Selective: {SELECTIVE_WIDTH}.")
@click.option("--cutoff", type=FiniteRange(), metavar="WEIGHT", help="Search no move whose weight is below this.")
@setting_option("--lines", "lines", 1, "Show the N best moves.")
@setting_option("--trust", "trust", 0, "Give up at most N centipawns to follow advice.")
@advice_option
@click.option("--tree", is_flag=True, help="Show the moves that the last iteration searched.")
@click.option("--tree-plies", type=click.IntRange(1, 8), default=2, metavar="N", help="How deep that tree goes.")
@click.option("--syzygy", "syzygy_path", default="", metavar="FOLDER", help="Use these tablebases.")
@threads_option
@hash_option
@json_option
def command(
    position: str | None,
    rulebook_name: str | None,
    search: str,
    limits: Limits,
    width: int | None,
    tree: bool,
    tree_plies: int,
    as_json: bool,
    **settings: Any,
) -> None:
    """Find the best line in a position.

    POSITION is a FEN, or moves from the start. Scores are in pawns, for the side to move. With no limit the search
    takes a second, and Ctrl-C ends it early.

    With --search human, --width is the most first moves to consider. With --search mate, it is the most replies that
    the defender may have: 4 unless you say.

    \b
    Examples:
      marla analyze "1. e4 e5 2. Nf3" --depth 12
      marla analyze --search selective --width 3 --depth 3 --tree
      marla analyze "1. e4 e5 2. Nf3 Nc6" --search human --tree
    """
    board = read_position(position)
    try:
        if search in MODELS:
            from marla.cli.thinking import analyze_human, analyze_mate

            refuse_options(NOT_FOR_MODELS, search)
            model = analyze_human if search == "human" else analyze_mate
            model(board, rulebook_name, limits, width, tree, as_json)
            return
        if width is None:
            width = SELECTIVE_WIDTH if search == "selective" else 0
        if (width or settings["cutoff"] is not None) and not settings["advice"]:
            raise click.UsageError("A selective search goes by the advice, so it cannot have --no-advice.")
        player = Player(Rulebook.load(rulebook_name), width=width, **settings)
        for problem in player.tablebase_problems:
            note(problem)
        search_tree(player, board, limits.bounded(), tree_plies if tree else 0, as_json)
    except GameOverError as ending:
        report_ending(ending, as_json)


def refuse_options(names: tuple[str, ...], search: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in names and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE:
            flags = "/".join([*option.opts, *option.secondary_opts])
            raise click.UsageError(f"{flags} does not apply to --search {search}.")


def search_tree(player: Player, board: chess.Board, limits: Limits, tree_plies: int, as_json: bool) -> None:
    def show_progress(choice: Choice) -> None:
        note(f"{choice.depth:>3} {choice.nodes:>12,}  {variation_text(board, choice)}")

    on_progress = show_progress if sys.stderr.isatty() else None
    choice = player.think(board, limits, on_progress=on_progress, tree_plies=tree_plies, interruptible=True)
    if as_json:
        print_json(choice_json(choice) | ({"tree": list(map(branch_json, choice.tree))} if tree_plies else {}))
        return
    for line in tree_lines(board.copy(stack=False), choice.tree):
        say(line)
    for variation in choice.variations:
        say(variation_text(board, variation))
    source = "" if choice.source == "search" else f", from the {choice.source}"
    effort = f"depth {choice.depth}, {choice.nodes:,} nodes, {choice.seconds:.2f} s"
    say(f"Best move: {board.san(choice.move)}{source} ({effort})")


def report_ending(ending: GameOverError, as_json: bool) -> None:
    if as_json:
        score = {"mate": 0, "ending": "checkmate"} if ending.checkmate else {"centipawns": 0, "ending": "stalemate"}
        print_json({"move": None, "line": [], "nodes": 0} | score)
    else:
        say(str(ending))


def variation_text(board: chess.Board, variation: Variation) -> str:
    return f"{score_text(variation.centipawns, variation.mate)}  {board.variation_san(variation.line)}"


def tree_lines(board: chess.Board, branches: list[Branch], indent: str = "") -> Iterator[str]:
    """Every score is for the side that makes the move."""
    for branch in branches:
        bound = "" if branch.bound == "exact" else f"{branch.bound} "
        score = f"{bound}{score_text(branch.centipawns, branch.mate)}"
        yield f"{indent}{board.variation_san([branch.move])}  {score}  ({branch.nodes:,})"
        yield from tree_lines(after(board, [branch.move]), branch.replies, indent + "    ")


def score_json(scored: Variation | Branch) -> dict[str, Any]:
    score = {"centipawns": scored.centipawns} if scored.mate is None else {"mate": scored.mate}
    result = tablebase_result(scored.centipawns, scored.mate)
    return {"move": scored.move.uci(), **score} | ({"tablebase": result} if result else {})


def variation_json(variation: Variation) -> dict[str, Any]:
    return score_json(variation) | {"line": [move.uci() for move in variation.line], "depth": variation.depth}


def choice_json(choice: Choice) -> dict[str, Any]:
    return variation_json(choice) | {
        "nodes": choice.nodes,
        "seconds": choice.seconds,
        "source": choice.source,
        "variations": list(map(variation_json, choice.variations)),
    }


def branch_json(branch: Branch) -> dict[str, Any]:
    replies = list(map(branch_json, branch.replies))
    return score_json(branch) | {"bound": branch.bound, "nodes": branch.nodes, "replies": replies}
