"""One game between two contestants: the clocks, the rules, and adjudication."""

import dataclasses
import threading
from dataclasses import dataclass, field

import chess

from marla.match.contestant import Contestant, Forfeit, Reply
from marla.player.limits import Clock, Limits

WON_CENTIPAWNS, WON_PLIES = 600, 6
DRAWN_CENTIPAWNS, DRAWN_PLIES, DRAWN_FROM_MOVE = 10, 12, 40
TIME_FORFEIT, ADJUDICATION, FORFEIT = "time forfeit", "adjudication", "forfeit"

Ending = tuple[chess.Color | None, str]
"""The winner and the reason."""


class Abandoned(Exception):
    """The match was cancelled during this game."""


@dataclass
class PlayedGame:
    board: chess.Board
    replies: list[Reply] = field(default_factory=list)
    """One for each move after the opening."""
    winner: chess.Color | None = None
    reason: str = ""

    @property
    def result(self) -> str:
        return "1/2-1/2" if self.winner is None else "1-0" if self.winner == chess.WHITE else "0-1"

    @property
    def termination(self) -> str:
        """The value of the PGN standard's Termination tag."""
        if self.reason.startswith(FORFEIT):
            return "rules infraction" if "illegal" in self.reason else "abandoned"
        return self.reason if self.reason in (TIME_FORFEIT, ADJUDICATION) else "normal"

    def points(self, color: chess.Color) -> float:
        return 0.5 if self.winner is None else float(self.winner == color)


def play_game(
    sides: dict[chess.Color, Contestant],
    opening: chess.Board,
    limits: Limits,
    adjudicate: bool,
    cancelled: threading.Event,
) -> PlayedGame:
    if cancelled.is_set():
        raise Abandoned
    game = PlayedGame(opening.copy())
    clocks: dict[chess.Color, Clock | None] = dict.fromkeys(chess.COLORS, limits.clock)
    for contestant in sides.values():
        contestant.new_game()
    while not (ending := _ending(game.board) or (_adjudication(game) if adjudicate else None)):
        ending = _take_turn(game, sides[game.board.turn], limits, clocks)
        # Cancelling a match stops its contestants, so that their last move or forfeit is not their own.
        if cancelled.is_set():
            raise Abandoned
        if ending:
            break
    game.winner, game.reason = ending
    return game


def _take_turn(
    game: PlayedGame, mover: Contestant, limits: Limits, clocks: dict[chess.Color, Clock | None]
) -> Ending | None:
    color = game.board.turn
    clock = clocks[color]
    try:
        reply = mover.play(game.board, dataclasses.replace(limits, clock=clock), clocks[not color])
    except Forfeit as error:
        return not color, f"{FORFEIT}: {error}"
    if clock:
        if reply.seconds > clock.remaining:
            return None if game.board.has_insufficient_material(not color) else not color, TIME_FORFEIT
        clocks[color] = Clock(clock.remaining - reply.seconds + clock.increment, clock.increment)
    game.board.push(reply.move)
    game.replies.append(reply)
    return None


def _ending(board: chess.Board) -> Ending | None:
    if outcome := board.outcome():
        return outcome.winner, outcome.termination.name.lower().replace("_", " ")
    if board.is_fifty_moves():
        return None, "fifty moves"
    return (None, "threefold repetition") if board.is_repetition() else None


def _adjudication(game: PlayedGame) -> Ending | None:
    """Ends a game when both sides have agreed for some moves that it is won, or that it is level."""
    scores = _latest_scores(game, WON_PLIES)
    if scores and (min(scores) >= WON_CENTIPAWNS or max(scores) <= -WON_CENTIPAWNS):
        return game.board.turn == (scores[0] > 0), ADJUDICATION
    scores = _latest_scores(game, DRAWN_PLIES)
    if scores and game.board.fullmove_number >= DRAWN_FROM_MOVE and max(map(abs, scores)) <= DRAWN_CENTIPAWNS:
        return None, ADJUDICATION
    return None


def _latest_scores(game: PlayedGame, plies: int) -> list[int]:
    """The scores of the last plies, for the side to move. Empty unless every one of them has a score."""
    latest = enumerate(reversed(game.replies[-plies:]), start=1)
    scores = [reply.centipawns * (-1) ** back for back, reply in latest if reply.centipawns is not None]
    return scores if len(scores) == plies else []
