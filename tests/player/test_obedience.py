"""The user's own maxims against the whole standard rulebook."""

import functools

import chess
import pytest

from marla import Player, Rulebook
from marla.games.positions import read_position
from marla.player.levels import LEVELS

QUEEN_TRADE = "1. e4 e5 2. d3 d6 3. f4 Nc6 4. d4 f6 5. dxe5 dxe5"


@functools.cache
def taught(text):
    return Rulebook.standard().with_sentences(text)


BOOK = """
Rim: If it is move 1 and you are White, always play Na3.
Sortie: If it is before move 5, always play Qh5.
Queens: Never trade queens.
Edge: If you are Black, advance your h-pawn.
"""


def choose(position, **settings):
    board = read_position(position)
    choice = Player(taught(BOOK), hash_megabytes=1, **{"obey": 150} | settings).choose(board, nodes=5_000)
    return board.san(choice.move), choice


@pytest.mark.parametrize("level", LEVELS)
def test_a_rule_is_followed_at_every_level_whatever_the_book_says(level):
    assert choose(None, level=level, own_book=True)[0] == "Na3"
    move, choice = choose(QUEEN_TRADE, level=level)
    assert move != "Qxd8+" and not choice.broken_rules


@pytest.mark.parametrize("level", LEVELS)
def test_a_rule_that_costs_too_much_is_broken_and_named(level):
    move, choice = choose("1. e4 Nf6", level=level, trust=30)
    (rule,) = choice.broken_rules
    assert move != "Qh5" and rule.maxim.name == "Sortie"
    assert [each.uci() for each in rule.keeping.line[:2]] == ["d1h5", "f6h5"]


def test_the_price_is_the_users_to_set():
    assert choose("1. e4 Nf6", obey=5_000)[0] == "Qh5"
    assert choose(None, obey=0)[0] != "Na3"


def test_never_gives_way_to_a_mate():
    board = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 40")
    book = Rulebook.parse("A rook is worth 5 pawns. Never give check.")
    choice = Player(book, obey=150, level=1).choose(board)
    assert board.san(choice.move) == "Ra8#" and choice.broken_rules[0].best.mate == 1


def test_of_the_moves_that_a_rule_advises_a_beginner_plays_one_that_it_can_afford():
    board = chess.Board("4k3/8/6p1/8/8/8/8/3QK3 w - - 0 40")
    book = Rulebook.parse("A queen is worth 9 pawns. Always give check. Play Qh5. Play Qd7. Play Qd8.")
    assert board.san(Player(book, obey=150, level=1).choose(board).move) in ("Qa4+", "Qe2+")


def test_a_hint_beats_the_book_and_the_shipped_maxims_within_trust():
    assert choose("1. d4", trust=150, own_book=True, level=3)[0] in ("h6", "h5")


def test_the_shipped_rules_are_not_the_users():
    board = read_position(QUEEN_TRADE)
    plain, obeying = (Player(Rulebook.standard(), obey=obey).choose(board, depth=5) for obey in (0, 150))
    assert (plain.line, plain.nodes) == (obeying.line, obeying.nodes)
