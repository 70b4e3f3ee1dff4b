"""Judges a player's answers to test positions."""

from dataclasses import dataclass

import chess

from marla.games.epd import SuitePosition
from marla.player.limits import Limits
from marla.player.player import Player


@dataclass(frozen=True)
class Attempt:
    problem: SuitePosition
    move: chess.Move
    solved: bool

    @property
    def wanted(self) -> str:
        san = self.problem.board.san
        if self.problem.best_moves:
            return " or ".join(map(san, self.problem.best_moves))
        if self.problem.avoid_moves:
            return f"anything but {' or '.join(map(san, self.problem.avoid_moves))}"
        return f"mate in {_moves_to_mate(self.problem)}"


def is_problem(position: SuitePosition) -> bool:
    has_answer = position.best_moves or position.avoid_moves or _moves_to_mate(position)
    return bool(has_answer) and any(position.board.legal_moves)


def attempt(player: Player, problem: SuitePosition, limits: Limits) -> Attempt:
    player.new_game()
    choice = player.think(problem.board, limits)
    mates_in_time = 0 < (choice.mate or 0) <= _moves_to_mate(problem)
    is_listed = bool(problem.best_moves or problem.avoid_moves) and problem.is_solved_by(choice.move)
    return Attempt(problem, choice.move, mates_in_time or is_listed)


def _moves_to_mate(position: SuitePosition) -> int:
    moves = position.operations.get("dm", "")
    return int(moves) if moves.isdecimal() and len(moves) <= 3 else 0
