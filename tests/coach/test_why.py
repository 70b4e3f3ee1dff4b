import json

import chess
import pytest

from marla.coach.coach import Coach
from marla.coach.lines import Change
from marla.player.limits import Limits
from marla.rulebook.book import Rulebook
from marla.rulebook.illustration import master_games

PILE_ON = "4k3/3p4/4n3/8/5P2/8/PPPP2PP/1K2R3 w - - 0 1"
NO_PIN = "3k4/3p4/4n3/8/5P2/8/PPPP2PP/1K2R3 w - - 0 1"
POISONED = "3r2k1/5ppp/8/8/q7/8/5PPP/R5K1 w - - 0 1"
CROWDED = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"


@pytest.fixture
def why(run):
    return lambda *arguments, **options: run("why", *arguments, "--nodes", 3000, **options)


def test_a_position_gets_its_crux_features_strategies_and_moves(why):
    result = why(PILE_ON)
    assert "[n]" in result.stdout
    assert "The knight on e6 is pinned." in result.prose
    assert '+1.50 "Pile on" advises f5.' in result.prose
    assert (
        "If your opponent has a pinned piece, attack it with a pawn. Here the knight on e6 is pinned." in result.prose
    )


def test_the_moves_that_were_just_taught_come_first(run, why):
    run("teach", "-r", "mine.maxims", "A free file is a file with no pawn on it.", "Move a rook to a free file.")
    arguments = ("6k1/ppp2ppp/8/8/8/8/PPP2PPP/R4RK1 w - - 0 1", "-r", "mine.maxims")
    moves = json.loads(why(*arguments, "--json").stdout)["moves"]
    assert {move["san"] for move in moves if move["rank"] == 1} == {"Rad1", "Rae1", "Rfd1", "Rfe1"}
    assert why(*arguments).stdout.count("  1. R") == 4


def test_the_search_says_when_it_overrules_the_advice(why):
    prose = why(POISONED).prose
    assert "overrules the advice" in prose
    assert "The search agrees with the advice" in why("1. f3 e5 2. g4").prose


def test_a_bad_move_gets_what_is_against_it_and_its_refutation(why):
    prose = why("1. e4 e5 2. Nf3 Nc6", "--move", "ng5").prose
    assert "-1.50 Hang nothing" in prose.partition("Against it")[2]
    assert "Ng5 is a blunder" in prose
    assert "3... Qxg5" in prose.partition("The advice makes")[0]
    assert "-3.00 A knight is worth 3 pawns." in prose.partition("Valuations that change")[2]


@pytest.mark.parametrize(
    ("position", "move", "maxim", "failure"),
    [
        (NO_PIN, "f5", "Pile on", "the knight on e6 is not pinned"),
        (PILE_ON, "Rf1", "Seize the file", "the f-file is not an open file"),
        ("4k3/8/8/8/8/8/4P3/4K3 w - - 0 30", "e4", "Stake a claim", '"it is before move 10" does not hold'),
        ("r3k3/8/1b6/1N6/8/8/8/7K w - - 0 1", "Nc7+", "Royal fork", '"safely" does not hold'),
    ],
)
def test_a_maxim_that_nearly_fired_names_the_clause_that_failed(why, position, move, maxim, failure):
    misses = json.loads(why(position, "--move", move, "--json").stdout)["move"]["nearly_fired"]
    assert {miss["maxim"]: miss["failure"] for miss in misses}.get(maxim) == failure


def test_reasons_add_up_to_weights_and_terms_to_evaluations(why):
    game = next(master_games())
    for plies in (11, 30, 45):
        moves = game.start.variation_san(game.moves[:plies])
        report = json.loads(why(moves, "-r", "standard", "--json").stdout)
        for move in report["moves"]:
            assert sum(reason["amount"] for reason in move["reasons"]) == pytest.approx(move["weight"])
        terms = report["evaluation"]["terms"]
        assert sum(term["centipawns"] for term in terms) == pytest.approx(report["evaluation"]["centipawns"], abs=2)


def test_the_printed_reasons_add_up_too(why):
    text = why("1. d4 d5 2. c4 e6 3. Nc3", "-r", "standard", "--move", "Nf6").stdout
    weight = float(text.partition("weight ")[2].partition(",")[0])
    reasons = text.partition("For it")[2].partition("other reasons")[0]
    amounts = [float(line.split()[0]) for line in reasons.splitlines() if line[:7].strip()[:1] in ("+", "-")]
    assert sum(amounts) == pytest.approx(weight, abs=0.05)


def test_a_weight_that_all_of_a_mans_moves_share_comes_after_one_that_sets_the_move_apart():
    book = Rulebook.parse(
        "Base: Move a knight, depending on the square it lands on. Base starts at weight 9. Center: Move to f3."
    )
    position = Coach(book).explain(chess.Board(), limits=Limits(depth=1)).position
    assert [reason.maxim.name for reason in position.reasons(chess.Move.from_uci("g1f3"))] == ["Center", "Base"]


def test_every_legal_move_is_listed(why):
    assert len(json.loads(why(CROWDED, "--json").stdout)["moves"]) == 218
    assert why(CROWDED).stdout.count("%") == 218


def test_a_finished_game_is_said_to_be(why):
    assert "checkmate" in why("1. f3 e5 2. g4 Qh4#").stdout
    assert json.loads(why("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "--json").stdout)["ending"] == "stalemate"


def test_an_illegal_move_gets_its_cause(why):
    assert "pinned to your king" in why(PILE_ON.replace(" w ", " b "), "--move", "Nxf4", status=1).stderr


def test_it_fits_sixty_columns(why, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    for move in ([], ["--move", "Ng5"]):
        assert max(map(len, why("1. e4 e5 2. Nf3 Nc6", "-r", "standard", *move).stdout.splitlines())) <= 60


def test_a_name_stays_text(why, folder):
    (folder / "odd.maxims").write_text("[bold]<b>: Move a knight to f3.")
    assert "[bold]<b>: Move a knight to f3." in why("-r", "odd.maxims").stdout


def test_only_the_valuation_of_having_the_move_names_no_idea():
    book = Rulebook.parse(
        "Tempo: It is an asset when it is your move. "
        "Checked: It is a liability when you are in check and it is your move."
    )
    assert [Change(valuation, -50).names_an_idea for valuation in book.valuations] == [False, True]
