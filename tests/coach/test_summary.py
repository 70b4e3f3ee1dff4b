import csv
import json
import re
from pathlib import Path

import chess
import pytest

from marla.coach.assessment import Assessment
from marla.coach.coach import Coach, Explanation
from marla.coach.position import HABIT, AdvisedPosition
from marla.coach.summary import summary_of
from marla.games.positions import read_position
from marla.player.choice import Variation
from marla.player.limits import Limits
from marla.rulebook.book import Rulebook
from marla.rulebook.probes.running import RulebookProbes
from marla.rulebook.probes.settings import setting_of

FRENCH = "1. e4 e6 2. d4 d5 3. e5"
CARLSBAD = "r1bqrnk1/pp2bppp/2p2n2/3p2B1/3P4/2NBPN2/PPQ2PPP/1R3RK1 w - - 0 12"
FORK = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - - 0 25"


@pytest.fixture(scope="module")
def standard():
    return Rulebook.standard()


def summary(book, position, line, threat=None):
    """With the search's line given, so that no weight has a say."""
    board = read_position(position) if isinstance(position, str) else position
    later = board.copy()
    best = Variation([later.push_san(san) for san in line.split()], 0, None, 1)
    advised = AdvisedPosition(RulebookProbes(book), board)
    return summary_of(Explanation(book, advised, Assessment(best, best, threat=threat)), of_a_move=True)


@pytest.mark.parametrize("move", [[], ["--move", "Nc7+"], ["--move", "Kf1"]])
def test_why_opens_with_the_summary_of_its_json(run, move):
    arguments = ("why", FORK, "--nodes", 3000, *move)
    said = json.loads(run(*arguments, "--json").stdout)["summary"]
    assert "Nc7+" in said
    assert run(*arguments).prose.startswith(said)


def test_a_textbook_maxim_comes_before_everyday_advice_however_heavy(standard):
    everyday = standard.contents.find("Pawn break")
    heavy = standard.with_weights([everyday], [9.0] * len(standard.weights.of(everyday)))
    said = summary(heavy, FRENCH, "c5")
    assert said.startswith("White has the French chain.")
    assert standard.contents.find("Strike at the base of the French chain").because in said


def test_a_plan_gives_its_steps_on_the_right_squares_for_either_side(standard):
    assert "b-pawn to b5" in summary(standard, CARLSBAD, "b4")
    said = summary(standard, chess.Board(CARLSBAD).mirror(), "b5")
    assert said.startswith("Black has the Carlsbad structure.")
    assert "b-pawn to b4" in said


def test_a_tactic_is_named_only_if_the_line_bears_it_out(standard):
    said = summary(standard, FORK, "Nc7+ Kd7 Nxa8")
    assert "fork" in said.lower()
    assert "wins a rook" in said
    assert "fork" not in summary(standard, FORK, "Nc7+ Kd7 Nb5").lower()


def test_the_threat_comes_first(standard):
    mate = Variation([chess.Move.from_uci("h5f7")], 30_000, 1, 1)
    assert summary(standard, "1. e4 e5 2. Bc4 Nc6 3. Qh5", "g6", mate).startswith("White threatens mate with Qxf7#.")


def test_your_own_maxim_is_the_reason_with_its_squares_mirrored_for_black(run, folder):
    (folder / "mine.maxims").write_text("Include the primer. Move a knight to f3, because it eyes e5.")
    prose = run("why", "1. e4", "-m", "Nf6", "-r", "mine.maxims", "--nodes", 3000).prose
    assert prose.startswith('The idea of Nf6 is "Move a knight to f6", because it eyes e4.')
    assert "For Black: Move a knight to f6" in prose


def test_a_long_reason_is_cut_to_eighty_words_and_still_says_who_chose():
    said = summary(
        Rulebook.parse(f"Out: Move a knight to f3, because {'it is good and ' * 30}safe."), chess.Board(), "Nf3"
    )
    assert len(said.split()) == 80
    assert said.endswith("The advice chooses it, and the search agrees.")


def test_it_says_when_the_search_chose(run, folder):
    (folder / "mine.maxims").write_text("Edge: Advance a pawn to h4.")
    assert "search chose it; the advice alone would play h5." in run("why", "1. f3 e5 2. g4", "-r", "mine.maxims").prose


def test_the_habits_get_one_line_and_are_no_reason(run, standard):
    report = json.loads(run("why", FRENCH, "-m", "Nc6", "-r", "standard", "--nodes", 1000, "--json").stdout)
    habits = {maxim.title for maxim in standard.maxims if maxim.file.is_habits}
    cited = [reason["maxim"] for reason in report["move"]["reasons"] + report["strategies"]]
    assert habits
    assert not habits & set(cited)
    assert cited.count(HABIT) == 1


def test_a_structure_follows_your_own_definition_of_what_it_rests_on():
    board = chess.Board("4k3/pp3ppp/8/8/3P4/8/PP3PPP/4K3 w - - 0 1")
    terms = "Include the standard terms."
    assert setting_of(Rulebook.parse(terms), board).structures == ["you have the isolated queen's pawn"]
    assert setting_of(Rulebook.parse(f"{terms} An isolani is a pawn on the a-file."), board).structures == []


def test_most_textbook_positions_name_their_idea(standard):
    with Path(__file__).with_name("textbook.tsv").open(encoding="utf-8") as file:
        cases = list(csv.reader(file, delimiter="\t"))[1:]
    coach, named = Coach(standard.hurried()), 0
    for position, move, pattern, _ in cases:
        board = read_position(position)
        said = summary_of(coach.explain(board, board.parse_san(move), Limits(nodes=2000)), of_a_move=True)
        assert len(said.split()) <= 80
        named += bool(re.search(pattern, said, re.IGNORECASE))
    assert named >= 0.75 * len(cases) >= 30
