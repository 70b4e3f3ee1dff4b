"""An annotated game, and its PGN and JSON."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import chess

from marla.coach.analysis import AssessedGame
from marla.coach.notes import Note
from marla.coach.pgn_writing import Remark, game_as_pgn
from marla.coach.words import line_sans


@dataclass(frozen=True)
class AnnotatedGame(AssessedGame):
    notes: dict[int, Note]
    """By the plies played once the move is made."""

    def marks(self, color: chess.Color) -> Counter[str]:
        return Counter(move.mark for move in self.moves_of(color))

    def as_pgn(self) -> str:
        remarks = {
            ply + 1: Remark(note.text, note.mark, line_sans(board, note.better))
            for ply, board, _ in self.turns()
            if (note := self.notes.get(ply + 1))
        }
        return game_as_pgn(self.game, remarks, annotating=True)

    def as_json(self) -> dict[str, Any]:
        notes = [
            {
                "ply": ply + 1,
                "move": assessment.played.move.uci(),
                "san": board.san(assessment.played.move),
                "mark": note.mark,
                "loss": round(assessment.loss, 4),
                "text": note.text,
                "better": [move.uci() for move in note.better],
                "refutation": [move.uci() for move in note.refutation],
                "broken": [point.maxim.title for point in note.broken],
                "kept": [point.maxim.title for point in note.kept],
            }
            for ply, board, assessment in self.turns()
            if (note := self.notes.get(ply + 1))
        ]
        return {"tags": self.game.tags, "result": self.game.result, "notes": notes}
