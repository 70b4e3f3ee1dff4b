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
    def points(self) -> int:
        return self.problem.points.get(self.move, 0)

    @property
    def max_points(self) -> int:
        return max(self.problem.points.values(), default=0)

    @property
    def wanted(self) -> str:
        san, mate = self.problem.board.san, self.problem.moves_to_mate
        if self.problem.best_moves:
            return " or ".join(map(san, self.problem.best_moves))
        avoided = " or ".join(map(san, self.problem.avoid_moves))
        if not mate:
            return f"anything but {avoided}"
        goal = f"mate in {mate}" if mate > 0 else f"to see the opponent's mate in {-mate}"
        return f"{goal}, and not {avoided}" if avoided else goal


def is_problem(position: SuitePosition) -> bool:
    has_answer = position.best_moves or position.avoid_moves or position.moves_to_mate
    return bool(has_answer) and any(position.board.legal_moves)


def attempt(player: Player, problem: SuitePosition, limits: Limits) -> Attempt:
    player.new_game()
    choice = player.think(problem.board, limits)
    return Attempt(problem, choice.move, problem.is_solved_by(choice.move, choice.mate))
