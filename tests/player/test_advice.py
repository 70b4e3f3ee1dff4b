"""What the maxims do to the search."""

import itertools
import math

import chess
import pytest

from marla import Player, Rulebook
from marla.player.limits import Clock, Limits
from marla.player.player import trust_bonuses
from marla.rulebook.locations import shipped_folder
from marla.rulebook.quick import QUICK_WEIGHTS
from marla.rulebook.weights_file import read_weights
from tests.player.rulebooks import ADVISED, CHECKMATE, MATERIAL, MIDDLEGAME, rulebook


def tree(text, board, depth, **settings):
    return Player(rulebook(text), **settings).think(board, Limits(depth=depth), tree_plies=depth).tree


def test_advice_off_searches_alike_whatever_the_maxims():
    valuations_only = ADVISED[: ADVISED.index("Take:")]
    off, none, on = (
        Player(rulebook(text), advice=advice).choose(chess.Board(MIDDLEGAME), depth=10).nodes
        for text, advice in [(ADVISED, False), (valuations_only, False), (ADVISED, True)]
    )
    assert off == none != on


def test_a_selective_search_keeps_to_the_best_advised_moves():
    def check(board, branches):
        weights = {advice.move: advice.weight for advice in rulebook(ADVISED).advise(board)}
        assert len(branches) <= 3
        assert all(weights[branch.move] >= sorted(weights.values())[-3:][0] for branch in branches)
        for branch in branches:
            board.push(branch.move)
            check(board, branch.replies)
            board.pop()

    branches = tree(ADVISED, chess.Board(MIDDLEGAME), 4, width=3)
    assert len(branches) == 3
    check(chess.Board(MIDDLEGAME), branches)


def test_no_move_below_the_cutoff_is_searched():
    branches = tree(MATERIAL + "Move a knight.", chess.Board(), 2, cutoff=0.1)
    assert {branch.move.uci() for branch in branches} == {"b1a3", "b1c3", "g1f3", "g1h3"}


def test_what_is_always_advised_is_never_pruned():
    branches = tree(MATERIAL + "Always move a knight.", chess.Board(), 2, width=1)
    assert [len(branches), len(branches[0].replies)] == [4, 4]


@pytest.mark.parametrize(("grade", "searched"), [("Always", True), ("Prefer to", False)])
def test_a_rule_is_heard_even_at_the_leaves(grade, searched):
    board = chess.Board("r3k3/ppp5/8/8/3p4/8/PPP1n3/QQ2K3 w - - 0 1")
    best = max(tree(f"{MATERIAL} {grade} move a rook.", board, 2), key=lambda branch: branch.centipawns)
    assert ({"a8b8", "a8c8", "a8d8"} <= {reply.move.uci() for reply in best.replies}) == searched


@pytest.mark.parametrize(("ending", "keeps_at_it"), [(", and keep at it.", True), (".", False)])
def test_a_line_of_play_carries_down_the_tree_and_through_the_game(ending, keeps_at_it):
    text = f"{MATERIAL} Prefer to move a knight. If you have a pawn on h2, advance it{ending}"
    board = chess.Board()
    line = Player(rulebook(text), width=1).choose(board, depth=3).line
    assert line[0].from_square == chess.H2
    assert (line[2].from_square == line[0].to_square) == keeps_at_it
    board.push(line[0])
    board.push(line[1])
    move = Player(rulebook(text), width=1).choose(board, depth=1).move
    assert (move.from_square == line[0].to_square) == keeps_at_it


@pytest.mark.parametrize(("trust", "obeys"), [(0, False), (30, False), (70, True)])
def test_trust_is_the_most_that_is_given_up_for_advice(trust, obeys):
    book = rulebook("A pawn on h4 is worth 0.5 pawns. Move a pawn to a3.")
    choice = Player(book, trust=trust).choose(chess.Board(), depth=1)
    assert (choice.move.uci(), choice.centipawns) == (("a2a3", 0) if obeys else ("h2h4", 50))


def test_trust_never_gives_up_a_mate():
    player = Player(rulebook(MATERIAL + "Always move your king."), trust=1000)
    assert player.choose(chess.Board("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"), depth=3).mate == 1


def test_equal_advice_earns_no_bonus():
    assert set(trust_bonuses(dict.fromkeys(chess.Board().legal_moves, 1.5), 30).values()) == {0}


def test_the_maxims_behind_a_move_are_those_that_sign_it():
    board, player = chess.Board(MIDDLEGAME), Player(rulebook(ADVISED))
    player.choose(board, depth=8)
    signed = {
        advice.move: {reason.maxim.name for reason in advice.reasons if reason.amount > 0}
        for advice in rulebook(ADVISED).advise(board)
    }
    assert {move: {maxim.name for maxim in player.maxims_behind(move)} for move in signed} == signed
    assert set(itertools.chain(*signed.values())) == {"Take", "Develop"}


def test_a_prediction_covers_every_move_and_repeats():
    board, player = chess.Board(MIDDLEGAME), Player(rulebook(ADVISED))
    first = player.predict(board, nodes=5000)
    player.predict(chess.Board(), nodes=5000)
    assert player.predict(board, nodes=5000) == first
    assert {prediction.move for prediction in first} == set(board.legal_moves)
    assert math.fsum(prediction.probability for prediction in first) == pytest.approx(1)
    assert first[0].move.to_square == chess.D4
    assert player.predict(chess.Board(CHECKMATE)) == []


def test_a_prediction_heeds_both_the_search_and_the_advice():
    player = Player(rulebook(MATERIAL + "Move a pawn to h3."))
    assert player.predict(chess.Board(), nodes=5000)[0].move.uci() == "h2h3"
    fork = chess.Board("q3k3/7p/8/1N6/8/8/7P/4K3 w - - 0 1")
    assert player.predict(fork, nodes=5000)[0].move.uci() == "b5c7"


def test_the_quick_weights_fit_the_standard_maxims_as_they_now_read():
    book = Rulebook.standard().abridged()
    stored = read_weights(shipped_folder() / QUICK_WEIGHTS)
    assert {maxim.name: book.weights.possible(maxim) for maxim in book.maxims} == stored


def test_the_quick_set_follows_what_is_taught_and_forgotten():
    text = "Include the standard maxims. Forget Run away. Mine: Always move a rook. Safe check: Give check."
    book = Rulebook.parse(text)
    quick = book.abridged()
    assert {maxim.name for maxim in quick.maxims} == {*read_weights(shipped_folder() / QUICK_WEIGHTS), "Mine"} - {
        "Run away"
    }
    assert all(quick.weights.of(maxim) == book.weights.of(maxim) for maxim in book.maxims if maxim.own)
    assert [maxim.name for maxim in book.insisting().maxims] == ["Mine"]


def test_a_sacrifice_that_the_maxims_frown_on_is_still_searched():
    book = rulebook(f"{MATERIAL} Care: Never move a man at a loss. Care starts at weight 9.")
    board = chess.Board("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - - 0 1")
    assert Player(book).choose(board, nodes=2000, clock=Clock(1000)).move.uci() == "d5d8"
