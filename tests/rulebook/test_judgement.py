"""The phase, draws, quiet positions, tactics and the search's maxims are all said in sentences."""

import chess
import pytest

from marla import LanguageError, Rulebook
from marla.rulebook import editing
from marla.rulebook.fallback import tactics
from marla.rulebook.policies import accepts_draw

ROOKS_AND_A_PAWN = chess.Board("r3k3/8/8/8/8/8/P7/R3K3 w - - 0 1")


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("", 4 / 24),
        ("A rook counts 6 toward the middlegame.", 12 / 40),
        ("Pawns count one towards the middle game.", 5 / 40),
        ("A minor piece counts 0 toward the middlegame.", 4 / 16),
        ("A piece counts 0 toward the middlegame.", 0),
    ],
)
def test_the_phase_is_the_share_of_the_starting_men_that_are_left(text, share):
    book = Rulebook.parse(f"A pawn is an asset. {text}")
    evaluation = book.with_weights(book.valuations, [10, 0]).evaluate(ROOKS_AND_A_PAWN)
    assert evaluation.centipawns == round(1000 * share)
    assert sum(term.centipawns for term in evaluation.terms) == pytest.approx(1000 * share)


@pytest.mark.parametrize(
    ("text", "move", "best"),
    [
        ("", 24, -60),
        ("", 25, 20),
        ("Accept a draw if you are at most half a pawn better.", 3, 50),
        ("Never accept a draw. After move 40, accept a draw when you stand at least 2 pawns worse.", 41, -200),
    ],
)
def test_a_draw_is_accepted_up_to_the_stated_score(text, move, best):
    contents = Rulebook.parse(text).contents
    assert accepts_draw(contents, move, best) and not accepts_draw(contents, move, best + 1)


def test_a_rulebook_may_refuse_every_draw():
    assert not accepts_draw(Rulebook.parse("Never accept a draw.").contents, 60, -5000)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A king counts 2 toward the middlegame.", "A rook counts 2"),
        ("A rook counts 2.5 toward the middlegame.", "whole number"),
        ("Accept a draw when you are tired.", "Never accept a draw"),
        ("The search asks Nothing.", 'no maxim called "Nothing"'),
        ("Pawns: A pawn is an asset. The search asks Pawns.", "is a valuation"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(LanguageError, match=message):
        Rulebook.parse(text)


def test_teaching_a_count_again_replaces_it(tmp_path):
    path = tmp_path / "mine.maxims"
    path.write_text("A rook counts 3 toward the middlegame.\n")
    editing.teach(editing.Destination.choose(path), ["A rook counts 5 toward the middlegame."])
    assert path.read_text() == "A rook counts 5 toward the middlegame.\n"


def test_a_rulebook_may_say_what_a_tactic_is():
    board = chess.Board("r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1")
    assert {board.san(move) for move in tactics(Rulebook.parse(""), board)} == {"Nc7+", "Nb6"}
    own = Rulebook.parse("To play a tactic, give check.")
    assert {board.san(move) for move in tactics(own, board)} == {"Nc7+", "Nf6+"}


def test_the_search_asks_a_shipped_maxim_once_it_is_marked():
    standard = Rulebook.standard()
    asked = {maxim.name for maxim in standard.abridged().maxims}
    other = next(maxim for maxim in standard.maxims if maxim.name and maxim.name not in asked)
    quick = standard.with_sentences(f"The search asks {other.name}.").abridged()
    assert {maxim.name for maxim in quick.maxims} == asked | {other.name}
    assert quick.weights.of(other) == standard.weights.of(other)


def test_the_primer_searches_with_only_its_marked_maxims():
    primer = Rulebook.load("primer")
    marked = {maxim for remark, maxim in primer.contents.remarks if remark.sentence.text.startswith("The search asks")}
    assert set(primer.abridged().maxims) == marked
