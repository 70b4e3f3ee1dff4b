"""`marla chunks`: a position as a master sees it."""

from collections.abc import Iterable
from typing import Any

import chess
import click

from marla.cli.board import draw_board
from marla.cli.options import json_option, rulebook_option
from marla.cli.output import beside, paragraph, print_json, say
from marla.games.positions import read_position
from marla.games.words import side_name
from marla.rulebook.book import Rulebook
from marla.thinking.patterns import Pattern, patterns_in, templates
from marla.thinking.perception import FIXATIONS, Fixation, Group, fixations, groups_in


@click.command("chunks")
@click.argument("position", required=False)
@click.option(
    "--fixations", "looks", type=click.IntRange(1), default=FIXATIONS, show_default=True, help="How many looks to take."
)
@rulebook_option
@json_option
def command(position: str | None, looks: int, rulebook_name: str | None, as_json: bool) -> None:
    """Show a position as groups of men, known patterns, and the path of the eye.

    POSITION is a FEN, or moves from the start. Men are tied by attack, defense, nearness, kind and color. The patterns
    are the rulebook's: those of patterns.maxims, and your own terms for men.

    \b
    Example:
      marla chunks "1. e4 e6 2. d4 d5 3. e5 c5 4. c3"
    """
    board, book = read_position(position), Rulebook.load(rulebook_name)
    groups, patterns, path = groups_in(board), patterns_in(book, board), fixations(board, looks)
    if as_json:
        print_json(_as_json(groups, patterns, path))
        return
    _show_groups(board, groups)
    for pattern in patterns:
        _show_pattern(board, pattern)
    if not any(templates(book)):
        paragraph('This rulebook knows no patterns. Teach it "Include the patterns maxims."')
        say()
    elif not patterns:
        say("No known pattern fits.\n")
    _show_path(board, path)


def _as_json(groups: list[Group], patterns: list[Pattern], path: list[Fixation]) -> dict[str, Any]:
    return {
        "chunks": [{"squares": list(map(chess.square_name, group.men)), "ties": group.ties.words} for group in groups],
        "patterns": [
            {
                "name": pattern.name,
                "color": chess.COLOR_NAMES[pattern.color],
                "squares": list(map(chess.square_name, pattern.men)),
                "plans": [plan.sentence for plan in pattern.plans],
            }
            for pattern in patterns
        ],
        "fixations": [chess.square_name(look.square) for look in path],
    }


def _show(board: chess.Board, lit: Iterable[chess.Square], caption: list[str]) -> None:
    beside(draw_board(board, lit=lit), caption)
    say()


def _show_groups(board: chess.Board, groups: list[Group]) -> None:
    for number, group in enumerate((group for group in groups if group.ties), 1):
        title = f"Chunk {number}: round {_man_in_words(board, group.men[0])}"
        _show(board, group.men, [title, _men(board, group.men), f"Tied by {', '.join(group.ties.words)}."])
    if alone := [group.men[0] for group in groups if not group.ties]:
        paragraph(f"On their own: {', '.join(_man_in_words(board, square) for square in alone)}.")
        say()


def _show_pattern(board: chess.Board, pattern: Pattern) -> None:
    title = f"Pattern: {side_name(pattern.color)}'s {pattern.name.removeprefix('the ')}"
    _show(board, pattern.men, [title, _men(board, pattern.men), *(plan.sentence for plan in pattern.plans)])


def _show_path(board: chess.Board, path: list[Fixation]) -> None:
    squares = [look.square for look in path]
    _show(board, squares, ["The path of the eye", " > ".join(map(chess.square_name, squares))])
    for number, (before, look) in enumerate(zip([squares[0], *squares], path, strict=False), 1):
        link = f"{_man(board, before)} {look.drawn_by}" if look.drawn_by else "The eye falls on"
        say(f"{number:>2}. {link} {_man(board, look.square)}")


def _men(board: chess.Board, squares: Iterable[chess.Square]) -> str:
    sides: dict[str, list[str]] = {}
    for square in squares:
        sides.setdefault("White" if board.color_at(square) else "Black", []).append(_man(board, square))
    return "; ".join(f"{side} {' '.join(men)}" for side, men in sides.items())


def _man(board: chess.Board, square: chess.Square) -> str:
    return f"{str(board.piece_at(square)).upper().replace('P', '')}{chess.square_name(square)}"


def _man_in_words(board: chess.Board, square: chess.Square) -> str:
    man = board.piece_map()[square]
    return f"the {chess.COLOR_NAMES[man.color]} {chess.piece_name(man.piece_type)} on {chess.square_name(square)}"
