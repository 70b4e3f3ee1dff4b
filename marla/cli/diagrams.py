"""What `marla find` found, as one HTML page of diagrams that needs nothing else."""

from typing import Any, NamedTuple

import chess

from marla.cli.output import plain
from marla.coach.finding import Finding
from marla.files import write_text
from marla.games.san import fen_at
from marla.games.words import game_title, move_text, side_name

MOST_DIAGRAMS = 500
SQUARE = 45  # the size of python-chess's men


class Diagram(NamedTuple):
    title: str
    fen: str
    played: chess.Move | None
    number: int = 0  # of the game


def diagrams_of(finding: Finding) -> list[Diagram]:
    game = finding.game
    title = f"{plain(game_title(game.tags))}, {game.result}"
    return [
        Diagram(title, fen_at(finding.record, ply), game.moves[ply] if ply < len(game.moves) else None)
        for ply, _ in finding.stretches()
    ]


def write_page(path: str, condition: str, summary: list[str], diagrams: list[Diagram], is_cut_short: bool) -> None:
    import chess.svg
    import jinja2
    from markupsafe import Markup

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("marla.cli", ""), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = templates.get_template("diagrams.html").render(
        condition=plain(condition),
        summary=summary,
        is_cut_short=is_cut_short,
        chessmen=Markup("\n".join(chess.svg.PIECES.values())),
        figures=list(map(_figure, diagrams)),
    )
    write_text(path, page)


def _figure(diagram: Diagram) -> dict[str, Any]:
    """The board is seen from the side of the player to move."""
    board, played = chess.Board(diagram.fen), diagram.played

    def corner(square: chess.Square) -> tuple[int, int]:
        rank, file = divmod(square if board.turn else 63 - square, 8)
        return SQUARE * file, SQUARE * (7 - rank)

    sequel = f"and played {move_text(board, played)}" if played else "and the game ended"
    return {
        "title": f"Game {diagram.number}: {diagram.title}",
        "caption": f"{side_name(board.turn)} to move, {sequel}.",
        "fen": diagram.fen,
        "files": "abcdefgh"[:: 1 if board.turn else -1],
        "ranks": "87654321"[:: 1 if board.turn else -1],
        "lit": [corner(played.from_square), corner(played.to_square)] if played else [],
        "men": [
            (f"{chess.COLOR_NAMES[man.color]}-{chess.piece_name(man.piece_type)}", *corner(square))
            for square, man in board.piece_map().items()
        ],
    }
