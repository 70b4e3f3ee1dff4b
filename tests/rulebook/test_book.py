import math
from concurrent.futures import ThreadPoolExecutor

import chess
import pytest

from marla import LanguageError, Rulebook
from marla.kernel.productions import Adviser
from marla.rulebook import programs
from marla.rulebook.book import record_of
from tests.rulebook.helpers import FREE_FILE, ROOKS, played, problems_of, signed, weights_of

TEXT = f"""{FREE_FILE}
Seize: Move a rook to a free file.
Stay: Try not to move your king.
Shelter: Always castle.
A pawn is worth 1 pawn.
A rook is worth 5 pawns.
"""


@pytest.fixture(scope="module")
def book():
    return Rulebook.parse(TEXT)


def test_questions_are_answered_for_the_mover(book):
    board = chess.Board(ROOKS)
    assert book.squares("a free file", board) == chess.SquareSet(chess.BB_FILE_C | chess.BB_FILE_D | chess.BB_FILE_E)
    assert book.squares("an enemy rook", board) == chess.SquareSet([chess.A8])
    assert book.holds("you have two rooks", board)
    assert set(map(board.san, book.moves("move a rook to a free file", board))) == {"Rc1", "Rd1"}
    board.push_san("h3")
    assert not book.holds("you have two rooks", board)
    assert set(map(board.san, book.moves("move a rook to a free file", board))) == {"Rc8", "Rd8"}


def test_advice_covers_every_move_and_adds_up(book):
    board = chess.Board(ROOKS)
    advice = book.advise(board)
    assert sorted(item.move.uci() for item in advice) == sorted(move.uci() for move in board.legal_moves)
    assert [board.san(item.move) for item in advice[:4]] == ["O-O-O", "O-O", "Rc1", "Rd1"]
    assert [item.weight for item in advice] == sorted((item.weight for item in advice), reverse=True)
    total = sum(math.exp(item.weight) for item in advice)
    for item in advice:
        assert item.probability == pytest.approx(math.exp(item.weight) / total)
        assert item.weight == pytest.approx(sum(reason.amount for reason in item.reasons))
        assert all(reason.maxim in book.maxims for reason in item.reasons)
    assert advice[-1].reasons[0].maxim.name == "Stay" and advice[-1].weight < 0


def test_a_reason_has_its_crux():
    book = Rulebook.parse("Pile on: If your opponent has a pinned piece, attack it with a pawn.")
    best = book.advise(chess.Board("4k3/8/2n5/1B6/3P4/8/8/4K3 w - - 0 1"))[0]
    assert (best.move.uci(), list(best.reasons[0].squares)) == ("d4d5", [chess.C6])


def test_the_move_stack_is_the_game_so_far():
    book = Rulebook.parse("Back: Recapture.")
    board = played("e4 d5 exd5")
    assert signed(book, board) == {"Back": {"Qxd5"}}
    assert signed(book, board.fen()) == {}


def test_the_evaluation_is_the_movers_and_its_terms_make_it(book):
    for turn, sign in (("w", 1), ("b", -1)):
        evaluation = book.evaluate(chess.Board(f"r3k3/ppp2ppp/8/8/8/8/PP3PPP/R3K2R {turn} - - 0 20"))
        assert evaluation.centipawns == 400 * sign
        assert [(term.valuation.sentence, round(term.centipawns)) for term in evaluation.terms] == [
            ("A rook is worth 5 pawns.", 500 * sign),
            ("A pawn is worth 1 pawn.", -100 * sign),
        ]


def test_a_drawish_term_is_what_it_takes_off():
    book = Rulebook.parse(
        "A rook is worth 5 pawns. Thin: It is drawish when you have no pawn. Thin starts at weight 0.2."
    )
    evaluation = book.evaluate(chess.Board("4k3/8/8/8/8/8/8/R3K3 b - - 0 1"))
    assert evaluation.centipawns == -100
    assert [round(term.centipawns) for term in evaluation.terms] == [-500, 400]


def test_a_finished_game_and_an_empty_rulebook(book):
    assert book.advise(played("f3 e5 g4 Qh4#")) == []
    empty = Rulebook.parse("# nothing yet")
    assert {(item.weight, item.probability) for item in empty.advise(chess.Board())} == {(0, 1 / 20)}
    assert empty.evaluate(chess.Board()).centipawns == 0


def test_the_most_moves_that_a_position_has(book):
    assert len(book.advise(chess.Board("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"))) == 218


@pytest.mark.parametrize("fen", ["8/8/8/8/8/8/8/8 w - - 0 1", "4k3/4R3/8/8/8/8/8/4K3 w - - 0 1"])
def test_an_impossible_board_is_refused(book, fen):
    for ask in (book.advise, book.evaluate, lambda board: book.squares("a pawn", board)):
        with pytest.raises(ValueError, match=r"king|check"):
            ask(chess.Board(fen))


def test_parse_includes_nothing_unasked():
    assert "outpost" in problems_of("Move a knight to an outpost.")[0].message
    assert Rulebook.parse("Include the standard terms. Move a knight to an outpost.").maxims[0].name is None


def test_a_question_that_cannot_be_read(book):
    with pytest.raises(LanguageError) as caught:
        book.squares("a fre file", chess.Board())
    problem = caught.value.problems[0]
    assert (problem.line, problem.column) == (1, 3) and "free file" in problem.message


def test_a_question_may_ask_what_is_advised(book):
    assert book.holds("you are advised to move a rook", chess.Board(ROOKS))
    assert not book.holds("you are advised to move a rook", chess.Board())
    assert book.holds("you are warned not to move your king", chess.Board(ROOKS))


def test_grades_give_starting_weights_unless_a_sentence_does():
    weights = weights_of(Rulebook.parse(TEXT))
    assert weights["Shelter"] > weights["Seize"] > weights["Stay"] > [0]
    assert weights_of(Rulebook.parse(f"Seize starts at weight 2.25.\n{TEXT}"))["Seize"] == [2.25]


def test_copies_leave_the_original_alone(book):
    seize, before = book.maxims[0], signed(book, ROOKS)
    assert book.with_weights([seize], [9.0]).advise(chess.Board(ROOKS))[0].weight == 9
    assert "Seize" not in signed(book.without([seize]), ROOKS)
    longer = book.with_weights([seize], [9.0]).with_sentences("Push: Advance the a-pawn.")
    assert signed(longer, ROOKS) == before | {"Push": {"a3", "a4"}}
    assert weights_of(longer)["Seize"] == [9.0]
    assert signed(book, ROOKS) == before and weights_of(book)["Seize"] != [9.0]


def test_maxims_compiled_apart_still_hear_and_settle_each_other(monkeypatch):
    monkeypatch.setattr(programs, "SENTENCES_IN_A_CHUNK", 1)
    book = Rulebook.parse("""
        Echo: If you are advised to move your queen, prefer to move your king.
        Guard: If your queen is attacked, prefer to defend it.
        Run: If your queen is attacked, always retreat it, and that settles it.
    """)
    board = chess.Board("4k3/8/8/4p3/3Q4/8/8/R3K3 w - - 0 1")
    assert len(book.tables("traced advice", whole=False)) == 3
    assert signed(book, board).keys() == {"Echo", "Run"}
    weights = pytest.approx({item.move: item.weight for item in book.advise(board)})
    assert Adviser(book.hurried().advice_program).weigh(record_of(board)) == weights
    assert Adviser(book.advice_program).weigh(record_of(board)) == weights


def test_threads_may_share_a_rulebook():
    book = Rulebook.parse(TEXT)
    boards = [chess.Board(ROOKS), chess.Board(), played("e4 e5")] * 20
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(book.advise, boards)) == list(map(book.advise, boards))
