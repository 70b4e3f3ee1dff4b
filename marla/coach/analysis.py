"""Assessing every move of many games, on several threads."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias

import chess

from marla.coach.assessment import Assessment, against_the_others, careful_player, is_suspect, leading_to, outcome
from marla.coach.words import after
from marla.games.pgn import Game
from marla.player.choice import Variation
from marla.player.limits import Limits
from marla.player.player import Player
from marla.rulebook.book import Rulebook

FULL_NODES = 25_000
LEAST_NODES = 2_000
MOST_PLIES_AT_FULL_DEPTH = 1_000
SECOND_LOOK = 4
"""How many times as long a move is searched once it seems to be a mistake."""
STRETCH = 24
"""Plies that one thread takes at a time, so that even a single game uses every core."""
OVERLAP = 4
"""Plies of the next stretch that are searched first, since a combination is best seen from its end."""

Sides: TypeAlias = Sequence[chess.Color]


def nodes_for(games: Sequence[Game]) -> int:
    """A handful of games get a full search. A season's games share what a dozen would get."""
    plies = sum(len(game.packed_moves) for game in games)
    return max(LEAST_NODES, min(FULL_NODES, FULL_NODES * MOST_PLIES_AT_FULL_DEPTH // max(plies, 1)))


@dataclass(frozen=True)
class AssessedGame:
    game: Game
    moves: list[Assessment]

    def moves_of(self, color: chess.Color) -> list[Assessment]:
        return self.moves[color != self.game.start.turn :: 2]

    def turns(self) -> Iterator[tuple[int, chess.Board, Assessment]]:
        """The plies played before each move, and the board. It is one board, which moves on."""
        board = self.game.start
        for ply, assessment in enumerate(self.moves):
            yield ply, board, assessment
            board.push(assessment.played.move)


class Analyst:
    """Its results depend on the games and `nodes`, and not on the number of threads."""

    def __init__(self, book: Rulebook, nodes: int, on_move: Callable[[], object] = lambda: None) -> None:
        self._book, self._nodes, self._on_move = book, nodes, on_move
        self._own = threading.local()
        self._players: list[Player] = []
        self._is_cancelled = False

    def assessed(self, games: Sequence[Game], jobs: int, sides: Sequence[Sides] | None = None) -> list[AssessedGame]:
        """With `sides`, only the moves of those colors in each game get a second look."""
        with ThreadPoolExecutor(jobs) as pool:
            try:
                work = [
                    [pool.submit(self._stretch, game, first, colors) for first in range(0, len(game.moves), STRETCH)]
                    for game, colors in zip(games, sides or [chess.COLORS] * len(games), strict=True)
                ]
                return [
                    AssessedGame(game, [move for stretch in stretches for move in stretch.result()])
                    for game, stretches in zip(games, work, strict=True)
                ]
            except BaseException:
                self._is_cancelled = True
                pool.shutdown(wait=False, cancel_futures=True)
                for player in self._players:
                    player.stop()
                raise

    def _stretch(self, game: Game, first: int, colors: Sides) -> list[Assessment]:
        """Goes backward, so that what was found later in the game is still in the hash table."""
        player, moves = self._player(), game.moves[first : first + STRETCH + OVERLAP]
        player.new_game()
        board = after(game.start, game.moves[: first + len(moves)])
        reply: Variation | None = player.think(board, Limits(nodes=self._nodes)) if any(board.legal_moves) else None
        assessments = []
        for move in reversed(moves):
            if self._is_cancelled:
                break
            board.pop()
            is_own = len(board.move_stack) < first + STRETCH
            assessment = self._assess(player, board, move, reply, is_watched=is_own and board.turn in colors)
            reply = assessment.best
            if is_own:
                assessments.append(assessment)
                self._on_move()
        return assessments[::-1]

    def _assess(
        self, player: Player, board: chess.Board, move: chess.Move, reply: Variation | None, *, is_watched: bool
    ) -> Assessment:
        first, second = Limits(nodes=self._nodes), Limits(nodes=SECOND_LOOK * self._nodes)
        best = player.think(board, first)
        played = leading_to(move, reply) if reply else outcome(player, board, move, first)
        if not (is_watched and is_suspect(best, played)):
            return Assessment.of(best, played)
        if not played.mate:
            played = outcome(player, board, move, second)
        assessment = against_the_others(player, board, played, second)
        if not assessment.mark or assessment.best.mate:
            return assessment
        # The better move has to stand the same test as the one that it is to replace.
        checked = outcome(player, board, assessment.best.move, first)
        return Assessment.of(checked, played) if is_suspect(assessment.best, checked) else assessment

    def _player(self) -> Player:
        if not hasattr(self._own, "player"):
            self._own.player = careful_player(self._book)
            self._players.append(self._own.player)
        player: Player = self._own.player
        return player
