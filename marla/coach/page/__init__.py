"""Annotated games as one HTML file that needs nothing else."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import chess
import chess.svg
import jinja2
from markupsafe import Markup

from marla.coach.annotation import AnnotatedGame
from marla.coach.assessment import MARK_NAMES, winning_chances
from marla.coach.notes import Note
from marla.coach.pgn_writing import MARK_NAGS, first_ply, move_number, record_of_game, spelled_out, users_notes
from marla.coach.report_card import ReportCard, marks_text, sides_of
from marla.coach.spelling import fen_at, sans
from marla.coach.survey import wording
from marla.coach.words import counted, game_title, score_for_white, side_name

_NAG_MARKS = {nag: mark for mark, nag in MARK_NAGS.items()}
_NAG_SIGNS = {"$10": "=", "$13": "∞", "$14": "+=", "$15": "=+", "$16": "+/-", "$17": "-/+", "$18": "+-", "$19": "-+"}
_COMMAND = re.compile(r"\[%[^\[\]]*\]")
_MOST_CIRCLED = 4


def page_of(games: Sequence[AnnotatedGame], card: ReportCard | None) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("marla.coach.page", ""), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    sides = sides_of(card.player, [game.game for game in games]) if card else [_persons(game) for game in games]
    page = environment.get_template("page.html").render(
        title=game_title(games[0].game.tags) if len(games) == 1 else f"Notes on {counted(len(games), 'game')}",
        chessmen=Markup("\n".join(chess.svg.PIECES.values())),
        games=list(map(_text_of, games)),
        positions=[_positions(game, colors == (chess.BLACK,)) for game, colors in zip(games, sides, strict=True)],
        card=card and _card(card, games),
    )
    return spelled_out(page)


def _persons(game: AnnotatedGame) -> tuple[chess.Color, ...]:
    return tuple(color for color in chess.COLORS if game.game.tags.get(side_name(color)) != "MARLA")


def _text_of(annotated: AnnotatedGame) -> dict[str, Any]:
    game = annotated.game
    details = [game.tags.get(name, "").replace(".??", "") for name in ("Event", "Site", "Date", "ECO", "Opening")]
    return {
        "title": game_title(game.tags),
        "result": game.result,
        "details": " · ".join(detail for detail in details if detail.strip("?.- ")),
        "tallies": [
            f"{side_name(color)}: {marks_text(annotated.marks(color))}" for color in (chess.WHITE, chess.BLACK)
        ],
        "preface": _readable(users_notes(game.notes.get(0, []))),
        "moves": list(_moves(annotated)),
    }


def _moves(annotated: AnnotatedGame) -> Iterator[dict[str, Any]]:
    game, start, needs_number = annotated.game, first_ply(annotated.game), True
    for played, san in enumerate(sans(record_of_game(game)), 1):
        ply, note, users = start + played - 1, annotated.notes.get(played), users_notes(game.notes.get(played, []))
        mark = note.mark if note else ""
        number = f"{move_number(ply)} " if needs_number or ply % 2 == 0 else ""
        sign = next((_NAG_MARKS[nag] for nag in users if nag in _NAG_MARKS), mark)
        yield {"text": number + san + sign, "kind": MARK_NAMES.get(mark, ""), "users": _readable(users), "note": note}
        needs_number = bool(note or _readable(users))


def _readable(notes: Iterable[str]) -> list[str]:
    """The user's comments and variations, without the commands that are meant for programs."""
    texts = (_NAG_SIGNS.get(note, "") if note[0] == "$" else _COMMAND.sub("", note) for note in notes)
    return [bare for text in texts if (bare := text.strip("{}; \n"))]


def _positions(annotated: AnnotatedGame, flipped: bool) -> dict[str, Any]:
    game, record = annotated.game, record_of_game(annotated.game)
    moves = ["", *(move.uci() for move in game.moves)]
    chances, scores, notes = [], [], {}
    for ply, board, assessment in annotated.turns():
        for line in (assessment.played,) if ply else (assessment.best, assessment.played):
            chance = winning_chances(line)
            chances.append(round(chance if board.turn == chess.WHITE else 1 - chance, 3))
            scores.append(score_for_white(line, board.turn))
        if note := annotated.notes.get(ply + 1):
            notes[ply + 1] = _drawing(board, assessment.played.move, note)
    return {
        "frames": [[fen_at(record, ply).split()[0], move] for ply, move in enumerate(moves)],
        "chances": chances or [0.5],
        "scores": [*scores[:-1], game.result if game.result != "*" else scores[-1]] if scores else [""],
        "notes": notes,
        "flipped": flipped,
    }


def _drawing(board: chess.Board, move: chess.Move, note: Note) -> dict[str, Any]:
    masks = [fact.mask for point in note.broken + note.kept for fact in point.facts if fact.text]
    crux = {square for mask in masks if chess.popcount(mask) <= _MOST_CIRCLED for square in chess.SquareSet(mask)}
    return {
        "kind": MARK_NAMES.get(note.mark, ""),
        "better": _frames(board, note.better),
        "reply": _frames(board, [move, *note.refutation])[1:],
        "crux": [chess.square_name(square) for square in sorted(crux - {move.from_square})],
    }


def _frames(board: chess.Board, line: Iterable[chess.Move]) -> list[list[str]]:
    board, frames = board.copy(stack=False), []
    for move in line:
        board.push(move)
        frames.append([board.board_fen(), move.uci()])
    return frames


def _card(card: ReportCard, games: Sequence[AnnotatedGame]) -> dict[str, Any]:
    habits = [
        {
            "title": habit.maxim.name or wording(habit.maxim),
            "sentence": wording(habit.maxim) if habit.maxim.name else "",
            "evidence": habit.evidence,
            "examples": [
                {"game": lapse.game + 1, "ply": lapse.ply + 1, "caption": f"Game {lapse.game + 1}: {lapse.text}"}
                for lapse in habit.examples
            ],
        }
        for habit in card.habits
    ]
    return {"player": card.player, "summary": card.summary, "habits": habits}
