"""The one place where progressive deepening examines a position, and counts it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import chess

from marla.kernel.evaluation import Evaluator
from marla.kernel.productions import Adviser
from marla.kernel.record import Record
from marla.kernel.search.searcher import MATE_SCORE
from marla.probability import softmax
from marla.rulebook.book import Rulebook, record_of
from marla.thinking.returning import ReturningAdviser

RULEBOOK = "deepening"
QUIET = "the position is quiet"


@dataclass(eq=False)
class Scene:
    """A position that has been examined. Its score is in centipawns, for the player who is thinking."""

    line: tuple[chess.Move, ...]
    score: int
    over: bool = False
    quiet: bool = True
    options: dict[chess.Move, float] = field(default_factory=dict)
    """Each move with its probability, the most normal first."""
    sequels: dict[chess.Move, "Scene"] = field(default_factory=dict)

    @property
    def mine(self) -> bool:
        """Whether the thinker is to move."""
        return len(self.line) % 2 == 0

    def untried(self) -> Iterator[chess.Move]:
        return (move for move in self.options if move not in self.sequels)

    def outcome(self) -> "Scene":
        """Where best play leads, among the lines examined. Where it is quiet, the thinker may leave it at that."""
        ends = [sequel.outcome() for sequel in self.sequels.values()]
        if not ends or (self.mine and self.quiet):
            ends.insert(0, self)
        return (max if self.mine else min)(ends, key=lambda end: end.score)


class Imagination:
    def __init__(self, book: Rulebook) -> None:
        model = Rulebook.load(RULEBOOK)
        self._adviser = ReturningAdviser(book.advice_program)
        self._responses = Adviser(model.advice_program)
        self._evaluator = Evaluator(book.valuation_program)
        self._quiet = (book if _defines(book, QUIET) else model).question("condition", QUIET, chess.Board())
        self._record = Record()
        self._boards: dict[tuple[chess.Move, ...], chess.Board] = {}
        self._game: list[int] = []
        self._seen: dict[tuple[chess.Move, ...], Scene] = {}

    @property
    def positions(self) -> int:
        """How many positions were examined, including the one on the board."""
        return len(self._seen)

    def begin(self, board: chess.Board) -> Scene:
        self._record, self._boards = record_of(board), {(): board.copy(stack=False)}
        self._game = _keys_of_game(self._record, board.halfmove_clock)
        self._adviser.mark(self._record)
        base = Scene((), self._evaluator.centipawns(self._record), quiet=False)
        base.options = _by_probability(self._adviser.weigh(self._record))
        self._seen = {(): base}
        return base

    def follow(self, scene: Scene, move: chess.Move) -> Scene:
        line = (*scene.line, move)
        if line not in self._seen:
            self._seen[line] = self._examine(line)
        return self._seen[line]

    def _examine(self, line: tuple[chess.Move, ...]) -> Scene:
        record, keys = self._record, [*self._game]
        self._adviser.return_to_mark()
        for move in line:
            keys.append(record.key)
            record.push(move)
        board = self._boards[line] = self._boards[line[:-1]].copy(stack=False)
        board.push(line[-1])
        sign = -1 if len(line) % 2 else 1
        weights = self._adviser.weigh(record)
        if not weights:
            return Scene(line, -sign * (MATE_SCORE - len(line)) if board.is_check() else 0, over=True)
        is_repetition = record.key in keys[len(self._game) :] or keys.count(record.key) >= 2
        if is_repetition or board.is_fifty_moves() or board.is_insufficient_material():
            return Scene(line, 0, over=True)
        responses = self._responses.weigh(record).values()
        options = {move: weight + more for (move, weight), more in zip(weights.items(), responses, strict=True)}
        score = sign * self._evaluator.centipawns(record)
        return Scene(line, score, quiet=self._quiet.holds(record), options=_by_probability(options))


def _defines(book: Rulebook, condition: str) -> bool:
    return any(term.sentence.casefold().startswith(f"{condition} ") for term in book.terms)


def _keys_of_game(record: Record, halfmove_clock: int) -> list[int]:
    """The keys of the earlier positions that could come again."""
    moves, keys = [], []
    for _ in range(min(record.plies, halfmove_clock)):
        moves.append(record.pop())
        keys.append(record.key)
    for move in reversed(moves):
        record.push(move)
    return keys


def _by_probability(weights: dict[chess.Move, float]) -> dict[chess.Move, float]:
    moves = sorted(weights, key=weights.__getitem__, reverse=True)
    # The floor keeps every probability above 0, so that it has a logarithm.
    return dict(zip(moves, softmax(max(weights[move] - weights[moves[0]], -50) for move in moves), strict=True))
