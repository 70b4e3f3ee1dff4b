"""The rulebook's templates that fit a position, and the men that make each of them up."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import chess

from marla.errors import InputError
from marla.kernel.record import Record
from marla.language.problems import LanguageError
from marla.language.syntax.directives import Definition, Form
from marla.rulebook.book import Rulebook, record_of
from marla.rulebook.entry import Entry

SHIPPED_FILE = "patterns.maxims"
POSSESSION = "you have "
KING_PLACES_TRIED = 3

Test = Callable[[Record], bool]


@dataclass(frozen=True)
class Pattern:
    name: str
    term: Entry
    color: chess.Color
    men: chess.SquareSet
    plans: tuple[Entry, ...]  # the maxims that use the term


def templates(book: Rulebook) -> Iterator[tuple[Entry, Definition]]:
    """The shipped templates, and the user's own nouns and conditions of the form "You have ..."."""
    # A standard term of the same name takes a template's place, and is drawn in its stead.
    shipped = {
        sentence.directive.key
        for file in book.contents.files
        if file.shipped and file.path and file.path.name == SHIPPED_FILE
        for sentence in file.sentences
        if isinstance(sentence.directive, Definition) and _can_be_drawn(sentence.directive)
    }
    for term in book.terms:
        head = term.source.directive
        if isinstance(head, Definition) and (head.key in shipped if term.file.shipped else _can_be_drawn(head)):
            yield term, head


def _can_be_drawn(head: Definition) -> bool:
    owned = head.form is Form.CLAUSE and head.term.startswith(POSSESSION)
    return owned or (head.form is Form.NOUN and not head.takes_object)


def patterns_in(book: Rulebook, board: chess.Board) -> list[Pattern]:
    patterns = []
    for term, head in templates(book):
        plans = tuple(maxim for maxim in book.maxims if head.key in maxim.note.terms)
        name = _as_written(head.term.removeprefix(POSSESSION), term.sentence)
        for color in chess.COLORS:
            fits = (
                _conditions(book, head.term, board, color)
                if head.form is Form.CLAUSE
                else _men(book, name, board, color)
            )
            patterns += [Pattern(name, term, color, men, plans) for men in _merged(fits)]
    return patterns


def _as_written(name: str, sentence: str) -> str:
    found = re.search(re.escape(name), sentence, re.IGNORECASE)
    return found[0] if found else name


def _men(book: Rulebook, name: str, board: chess.Board, color: chess.Color) -> Iterator[chess.SquareSet]:
    try:
        # Only a term for men can be asked whether it has moved.
        question = book.question("phrase", f"a {name} that has moved or that has not moved", board)
    except LanguageError:
        return

    def fits(salient: chess.Square, record: Record) -> bool:
        return bool(question.squares(record) >> salient & 1)

    for salient in chess.SquareSet(question.squares(record_of(board)) & board.occupied_co[color]):
        yield _needed(board, partial(fits, salient), salient)


def _conditions(book: Rulebook, clause: str, board: chess.Board, color: chess.Color) -> Iterator[chess.SquareSet]:
    said = clause if color == board.turn else f"your opponent has {clause[len(POSSESSION) :]}"
    question = book.question("condition", said, board)
    if question.holds(record_of(board)) and (men := _needed(board, question.holds, None)):
        yield men


def _needed(board: chess.Board, test: Test, salient: chess.Square | None) -> chess.SquareSet:
    """The men without whom the template would not fit, found by taking the others away, the furthest first."""
    bare = board.copy(stack=False)
    bare.castling_rights, bare.ep_square = chess.BB_EMPTY, None
    others = [square for square in chess.SquareSet(board.occupied & ~board.kings) if square != salient]
    others.sort(key=lambda square: 0 if salient is None else -chess.square_distance(square, salient))
    # A man who only shields a king can go once the checking man has gone, so go round until nothing changes.
    while gone := [square for square in others if _remove_if_idle(bare, square, test)]:
        others = [square for square in others if square not in gone]
    idle_kings = [king for king in chess.SquareSet(bare.kings) if king != salient and _can_leave(bare, king, test)]
    return chess.SquareSet(bare.occupied) - chess.SquareSet(idle_kings)


def _remove_if_idle(board: chess.Board, square: chess.Square, test: Test) -> bool:
    man = board.remove_piece_at(square)
    if _passes(board, test):
        return True
    board.set_piece_at(square, man)
    return False


def _can_leave(board: chess.Board, king: chess.Square, test: Test) -> bool:
    """A king cannot be taken away, so it is sent as far off as it can go."""
    enemy = not board.color_at(king)
    places = [square for square in chess.SquareSet(~board.occupied) if not board.is_attacked_by(enemy, square)]
    places.sort(key=lambda square: -chess.square_manhattan_distance(square, king))
    for place in places[:KING_PLACES_TRIED]:
        moved = board.copy(stack=False)
        moved.set_piece_at(place, moved.remove_piece_at(king))
        if _passes(moved, test):
            return True
    return False


def _passes(board: chess.Board, test: Test) -> bool:
    try:
        return test(Record(board))
    except InputError:  # the change left a king open to capture
        return False


def _merged(fits: Iterator[chess.SquareSet]) -> list[chess.SquareSet]:
    """Fits that share a man are one pattern."""
    merged: list[chess.SquareSet] = []
    for men in fits:
        for earlier in [earlier for earlier in merged if earlier & men]:
            merged.remove(earlier)
            men |= earlier
        merged.append(men)
    return merged
