"""Draws, mates, book moves and scores, as `annotate` and `why` tell of them."""

import json
import re

import chess
import pytest

from marla.coach.assessment import Assessment, is_in_the_book
from marla.coach.consequences import Harm, consequence_of
from marla.coach.judge import Judge
from marla.player.choice import Variation
from marla.player.limits import Limits
from marla.player.scores import score_for_mover, score_for_white

QUEEN_FOR_ROOK = "6k1/5pp1/7p/8/8/r6P/3Q1PP1/6K1 w - - 0 38"
ONCE_ROUND = "38. Qd8+ Kh7 39. Qd2 Kg8"


def board_after(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for san in moves.split():
        board.push_san(san)
    return board


def line(board, moves, centipawns, mate=None):
    board = board.copy()
    return Variation([board.push_san(san) for san in moves.split()], centipawns, mate, 5)


@pytest.fixture
def marked(run):
    """The notes that have a mark, by ply."""

    def annotate(moves, fen=None, *options):
        text = (f'[FEN "{fen}"]\n\n' if fen else "") + f"{moves} *\n"
        (game,) = json.loads(run("annotate", "-", "--nodes", 2000, "--json", *options, typed=text).stdout)["games"]
        return {note["ply"]: note for note in game["notes"] if note["mark"]}

    return annotate


def test_the_winner_may_repeat_once(marked):
    assert marked(f"{ONCE_ROUND} 40. Qd8+ Kh7 41. Qd5", QUEEN_FOR_ROOK) == {}


def test_only_the_move_that_allows_the_third_occurrence_is_marked(marked):
    notes = marked(f"{ONCE_ROUND} 40. Qd8+ Kh7 41. Qd2 Kg8", QUEEN_FOR_ROOK)
    assert list(notes) == [7]
    assert "to +0.0). It allows a draw by repetition: 41... Kg8." in notes[7]["text"]


def test_a_move_is_a_draw_in_itself_only_the_third_time(primer):
    judge, limits, back = Judge(primer), Limits(nodes=500), chess.Move.from_uci("f6g8")
    piece_down = "e4 e5 Qh5 Nc6 Qxf7+ Kxf7 Nf3 Nf6 Ng1"
    assert judge.outcome(board_after(piece_down), back, limits).centipawns > 400
    assert judge.outcome(board_after(f"{piece_down} Ng8 Nf3 Nf6 Ng1"), back, limits).centipawns == 0


@pytest.mark.parametrize(
    ("past", "played", "is_a_draw"),
    [
        ("Qd8+ Kh7", "Qd2 Kg8", False),
        ("", "Qd8+ Kh7 Qd2 Kg8", False),
        ("", "Qd8+ Kh7 Qd2 Kg8 Qd8+", True),
        ("Qd8+ Kh7 Qd2 Kg8 Qd8+ Kh7", "Qd2 Kg8", True),
    ],
)
def test_a_line_is_called_a_repetition_only_if_it_is_one(primer, past, played, is_a_draw):
    board = board_after(past, QUEEN_FOR_ROOK)
    assessment = Assessment(line(board, "Qd5", 600), line(board, played, 0))
    assert (consequence_of(primer, board, assessment).harm is Harm.ALLOWS_DRAW) == is_a_draw


@pytest.mark.parametrize("clock", [98, 99])
def test_the_fifty_move_rule_is_named(marked, clock):
    note = marked("90. Rh4", f"8/8/8/4k3/8/8/1P6/K6R w - - {clock} 90")[1]
    assert "It allows a draw by the fifty-move rule" in note["text"]


def test_a_draw_that_the_loser_passes_up_is_named(marked):
    note = marked("90... h5", "8/7p/8/4k3/8/8/1P6/K2Q4 b - - 99 90")[1]
    assert "which draws by the fifty-move rule" in note["text"]


def test_a_book_move_is_not_marked(marked, run):
    assert 3 not in marked("1. e4 e5 2. f4 exf4 3. Nf3 g5")
    prose = run("why", "1. e4 e5", "--move", "f4", "--nodes", 2000).prose
    assert "f4 is in the opening book" in prose


def test_the_book_excuses_no_third_occurrence():
    once, twice = (board_after("Nf3 Nf6 Ng1 Ng8 " * times) for times in (1, 2))
    assert is_in_the_book(once, line(once, "Nf3", 0))
    assert not is_in_the_book(twice, line(twice, "Nf3", 0))


def test_a_bare_king_makes_no_blunder(marked):
    moves = "50. Qd3 Ke6 51. Qd4 Kf5 52. Kb2 Ke6 53. Kc3 Kf5 54. Kd3 Ke6 55. Ke4 Kf7 56. Qd6 Kg7 57. Kf5 Kf7 58. Qd7+"
    notes = marked(moves, "8/8/8/4k3/8/8/8/KQ6 w - - 0 50", "-r", "standard")
    assert [note["text"] for note in notes.values() if note["mark"] != "?!"] == []


def test_a_slower_mate_misses_mate_in_one(marked):
    note = marked("33. Qh4+ Kg7 34. Qxd8", "3q4/p6Q/1p3kp1/5p2/2B1pP2/8/PP4PP/6K1 w - - 1 33", "-r", "standard")[1]
    assert "It misses mate in 1: 33. Qf7#." in note["text"]


@pytest.mark.parametrize(
    ("best", "played", "mark"),
    [(1, 2, "?!"), (1, 7, "?!"), (2, 3, ""), (2, 4, "?!"), (3, 5, ""), (3, 6, "?!"), (4, 12, "")],
)
def test_a_short_mate_is_missed_by_one_twice_as_long(best, played, mark):
    lines = (line(chess.Board(), move, 32_001 - 2 * mate, mate) for move, mate in (("e4", best), ("a3", played)))
    assert Assessment(*lines).mark == mark


def test_an_overwhelming_score_is_put_in_words(run):
    lost = line(chess.Board(), "e4", -23_901)
    assert (score_for_mover(lost), score_for_white(lost, chess.BLACK)) == ("losing", "won for White")
    prose = run("why", "4k3/R7/1r2P3/3K4/8/8/8/8 b - - 0 2", "--move", "Rc6", "-r", "standard").prose
    verdict = prose.partition("Search")[2].partition("Valuations")[0]
    assert "Rc6" in verdict
    assert all(abs(float(score)) <= 20 for score in re.findall(r"[+-]\d+\.\d+", verdict))
