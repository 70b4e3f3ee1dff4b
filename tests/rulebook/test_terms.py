import re
from pathlib import Path

import chess
import pytest

from marla import Rulebook
from marla.language.syntax.words import stems


def cases():
    for line in "\n".join(path.read_text() for path in sorted(Path(__file__).parent.glob("terms*.txt"))).splitlines():
        if "/" in line:
            fen = line
        elif line and not line.startswith("#"):
            text, ask, answer = re.split(r" ([=?:])", line, maxsplit=1)
            yield fen, text, ask, answer.split()


@pytest.fixture(scope="module")
def book():
    return Rulebook.load("terms")


def answer_to(book, board, text, ask):
    if ask == "?":
        return {"yes" if book.holds(text, board) else "no"}
    if ask == ":":
        return set(map(board.san, book.moves(text, board)))
    return set(map(chess.square_name, book.squares(text, board)))


@pytest.mark.parametrize(("fen", "text", "ask", "answer"), list(cases()))
def test_a_term_reads_as_meant_for_either_color(book, fen, text, ask, answer):
    board = chess.Board(fen)
    expected = {word + rank for word in answer for rank in ("12345678" if len(word) == 1 else [""])}
    assert answer_to(book, board, text, ask) == expected
    if not re.search("light|dark", text):
        mirrored = {re.sub("[1-8]", lambda rank: str(9 - int(rank[0])), word) for word in expected}
        assert answer_to(book, board.mirror(), text, ask) == mirrored


def test_every_term_is_tried_and_none_has_a_doubtful_reading(book):
    assert len(book.terms) >= 120
    asked = [set(stems(text)) for _, text, _, _ in cases()]
    untried = [term.name for term in book.terms if not any(key_words(term) <= words for words in asked)]
    assert untried == []
    assert [term.name for term in book.terms if term.note.doubtful] == []


def key_words(term):
    return set(stems(term.name)) - {"a", "you", "is", "has", "of", "pawn", "man", "piece"}
