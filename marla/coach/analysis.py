"""Assessing every move of many games, on several threads."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TypeAlias

import chess

from marla.coach.assessment import (
    Assessment,
    against_the_others,
    careful_player,
    is_drawn,
    is_in_the_book,
    is_suspect,
    leading_to,
    outcome,
)
from marla.games.pgn import Game
from marla.games.words import after
from marla.parallel import submitted_ahead
from marla.player.choice import Variation
from marla.player.limits import Limits
from marla.player.player import Player
from marla.rulebook.book import Rulebook

FULL_NODES = 25_000
LEAST_NODES = 2_000
MOST_PLIES_AT_FULL_DEPTH = 1_000
SECOND_LOOK = 4  # how many times as long a move is searched once it seems to be a mistake
STRETCH = 24  # plies that one thread takes at a time, so that even a single game uses every core
OVERLAP = 4  # plies of the next stretch that are searched first, since a combination is best seen from its end
STRETCHES_AHEAD = 4  # queued for each thread
HISTORY = 200  # plies that a board keeps: enough for the fifty-move rule, while a long game takes linear time
NEAR_FIFTY_MOVES = 80  # plies from which a search may reach the fifty-move rule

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
        """Yields each move's ply, the board before it, and its assessment. The board is reused."""
        board = self.game.start
        for ply, assessment in enumerate(self.moves):
            yield ply, board, assessment
            board.push(assessment.played.move)
            if len(board.move_stack) >= HISTORY + STRETCH:
                board = board.copy(stack=HISTORY)


class Analyst:
    """Assesses the moves of games. The results depend on the games and `nodes`, and not on the number of threads."""

    def __init__(self, book: Rulebook, nodes: int, on_move: Callable[[], object] = lambda: None) -> None:
        self._book, self._nodes, self._on_move = book, nodes, on_move
        self._own = threading.local()
        self._players: list[Player] = []
        self._is_cancelled = False

    def assessed(self, games: Iterable[tuple[Game, Sides]], jobs: int) -> Generator[AssessedGame, None, None]:
        """Each game as soon as it is done. Only the moves of its sides get a second look. Close it to stop early."""
        unfinished: set[Future[list[Assessment]]] = set()

        def submit(board: chess.Board, moves: list[chess.Move], colors: Sides) -> Future[list[Assessment]]:
            unfinished.add(future := pool.submit(self._stretch, board, moves, colors))
            return future

        work = ((game, submit(*stretch, colors)) for game, colors in games for stretch in _stretches(game))
        done: list[Assessment] = []
        with ThreadPoolExecutor(jobs) as pool:
            try:
                for game, future in submitted_ahead(work, STRETCHES_AHEAD * jobs):
                    done += future.result()
                    unfinished.remove(future)
                    if len(done) == len(game.moves):
                        yield AssessedGame(game, done)
                        done = []
            finally:
                self._is_cancelled = True
                # A move takes several searches, and each has to be stopped.
                while wait(unfinished, timeout=0.01).not_done:
                    for player in self._players:
                        player.stop()

    def _stretch(self, start: chess.Board, moves: list[chess.Move], colors: Sides) -> list[Assessment]:
        """Goes backward, so that what was found later in the game is still in the hash table."""
        if self._is_cancelled:
            return []
        player, board = self._player(), after(start, moves)
        player.new_game()
        reply: Variation | None = None
        assessments = []
        for place, move in reversed(list(enumerate(moves))):
            if self._is_cancelled:
                break
            if board.is_repetition(2) or board.halfmove_clock > NEAR_FIFTY_MOVES:
                # The table has draws in it that were not yet draws a move earlier.
                player.new_game()
            if is_drawn(board):
                reply = None
            board.pop()
            is_own = place < STRETCH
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
        played = leading_to(move, reply) if reply else outcome(player, board, move, first)
        best = player.think(board, first)
        if not (is_watched and is_suspect(best, played)):
            return Assessment.of(best, played)
        if is_in_the_book(board, played):
            return Assessment(best, played, is_book=True)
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


def _stretches(game: Game) -> Iterator[tuple[chess.Board, list[chess.Move]]]:
    """Where each starts, and its moves with the overlap. A game of no moves has one too."""
    board = game.start
    for first in range(0, len(game.moves) or 1, STRETCH):
        moves = game.moves[first : first + STRETCH + OVERLAP]
        yield board, moves
        board = after(board.copy(stack=HISTORY), moves[:STRETCH])
