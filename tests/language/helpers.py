from functools import cache
from pathlib import Path

import chess

from marla.compiler import compile_query
from marla.kernel.program import Program
from marla.kernel.questions import Question
from marla.kernel.record import Record
from marla.language import meaning as m
from marla.language.reader import Reader
from marla.language.syntax.sentences import Definition, split
from marla.resources import shipped

CASES = Path(__file__).parent / "cases"
PARSES = {}
MORE_TERMS = """
It is early when it is before move 11.
You have castled when your king is on g1.
You have the initiative when you can give check safely.
"""


def reader_of(text):
    return Reader([each for each in split(text) if isinstance(each.directive, Definition)], PARSES)


@cache
def case_reader():
    return reader_of((CASES / "terms.maxims").read_text() + MORE_TERMS)


@cache
def standard_terms():
    return "\n".join(
        path.read_text(encoding="utf-8") for path in sorted((shipped("maxims") / "terms").glob("*.maxims"))
    )


@cache
def standard_reader():
    return reader_of(standard_terms())


def read(text, reader=None):
    return (reader or standard_reader()).read(split(text)[0])


def board_of(fen, moves=()):
    board = chess.Board(fen)
    for move in moves:
        board.push_uci(move)
    return board


def question(query, plain=False):
    """A function from a board to the kernel's answer."""
    compiled = Question(Program([compile_query(query, plain=plain)]))
    if not isinstance(query, m.Select):
        return lambda board: compiled.holds(Record(board))
    if isinstance(query.variable.domain, m.Moves):
        return lambda board: set(compiled.moves(Record(board)))
    return lambda board: chess.SquareSet(compiled.squares(Record(board)))
