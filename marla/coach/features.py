"""The lasting features that tell two lines apart. judgement.maxims says what they are and what they are called."""

from dataclasses import dataclass

import chess

from marla.coach.effects import passed
from marla.coach.lines import outcome_of, settled
from marla.games.words import after, side_name
from marla.rulebook.fallback import features
from marla.text import listed

MOST_SQUARES = 2
SOON, LATER = 4, 6  # plies


@dataclass(frozen=True)
class Feature:
    name: str
    owner: chess.Color
    is_asset: bool
    squares: chess.SquareSet  # of the owner's men that it is about

    @property
    def key(self) -> tuple[str, chess.Color]:
        return self.name, self.owner

    @property
    def words(self) -> str:
        """As in "an outpost for the knight on d5"."""
        name = self.name[0].lower() + self.name[1:]
        is_placed = 0 < len(self.squares) <= (MOST_SQUARES if name.endswith("s") else 1)
        return f"{name} on {listed(map(chess.square_name, self.squares))}" if is_placed else name

    @property
    def given(self) -> str:
        """As in "gives White a passed pawn on d5"."""
        owner = side_name(self.owner)
        return f"gives {owner} {self.words}" if self.is_asset else f"leaves {owner} with {self.words}"


def features_in(board: chess.Board) -> list[Feature]:
    """Of both sides, the weightiest first. None while a check is to be answered."""
    if board.is_check():
        return []
    found = []
    for view in (board.copy(stack=False), passed(board)):
        for place, reason in features(view):
            name = reason.maxim.title
            kinds = [kind for kind in chess.PIECE_TYPES[:-1] if chess.piece_name(kind) in name]
            named = sum(view.pieces_mask(kind, view.turn) for kind in kinds) if "piece" not in name else ~view.kings
            squares = reason.squares & view.occupied_co[view.turn] & (named & chess.BB_ALL)
            found.append((place, Feature(name, view.turn, not reason.warns, squares)))
    return [feature for _, feature in sorted(found, key=lambda row: row[0])]


class Course:
    """The features after the first few moves of a line, and those that are still there a little later."""

    def __init__(self, board: chess.Board, line: list[chess.Move]) -> None:
        self._board, self._line = board, line
        soon, later = (features_in(_at_rest(board, line, length)) for length in (SOON, LATER))
        outcome = outcome_of(board, _rested(board, line, LATER))
        # Where men change hands, that is the story of the line.
        is_level = not (outcome.won or outcome.lost)
        self.lasting = [feature for feature in soon if is_level and any(feature.key == other.key for other in later)]
        self.seen = {feature.key for feature in soon + later}

    def leading_to(self, key: tuple[str, chess.Color], *, is_there: bool = True) -> list[chess.Move]:
        """The least of the line after which the feature is there, or gone."""
        wanted = [feature for feature in self.lasting if feature.key == key]
        for length in range(1, SOON):
            shown = settled(self._board, self._line[:length])
            end = after(self._board.copy(stack=False), shown)
            found = [feature for feature in features_in(end) if feature.key == key]
            if not end.is_check() and shown == self._line[: len(shown)] and found == (wanted if is_there else []):
                return shown
        return _rested(self._board, self._line, SOON)


def _at_rest(board: chess.Board, line: list[chess.Move], length: int) -> chess.Board:
    return after(board.copy(stack=False), _rested(board, line, length))


def _rested(board: chess.Board, line: list[chess.Move], length: int) -> list[chess.Move]:
    """At least so many moves, and not broken off at a check or in an exchange."""
    end = after(board.copy(stack=False), line[:length])
    while length < len(line) and (end.is_check() or line[length].to_square == line[length - 1].to_square):
        end.push(line[length])
        length += 1
    return line[:length]
