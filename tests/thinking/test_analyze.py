import json

import chess
import pytest
from click.testing import CliRunner

from marla.cli.main import marla as cli

POSITION_A = "2r2rk1/pp2bp1p/1qb1pnp1/3nN1B1/3P4/P1NQ4/BP3PPP/2R2RK1 w - - 0 1"
LASKER_THOMAS = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 7 11"
CROWDED = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"
WEDGE = "5rk1/5p1p/5Pp1/8/8/8/3Q4/6K1 w - - 0 1"
BOTH = pytest.mark.parametrize("search", ["human", "mate"])


def analyze(position, search, *options):
    return CliRunner().invoke(cli, ["analyze", position, "--search", search, *options], catch_exceptions=False)


def report(position, search, *options):
    return json.loads(analyze(position, search, "--json", *options).stdout)


def test_the_protocol_and_its_tree():
    told = report(POSITION_A, "human")
    assert told["nodes"] <= 100 and told["line"][0] == told["move"] and isinstance(told["centipawns"], int)
    text = analyze(POSITION_A, "human", "--tree").stdout
    assert text.startswith("White to move. Material is level. My pawn on b2 can be won.")
    assert sum(line.startswith("E") and line[1].isdigit() for line in text.splitlines()) == 2 * len(told["episodes"])
    assert f"Best move: {chess.Board(POSITION_A).san(chess.Move.from_uci(told['move']))} " in text


def test_the_limits_of_the_human_search():
    episodes = report(POSITION_A, "human", "--width", "2", "--depth", "3")["episodes"]
    assert len({episode["line"][0] for episode in episodes}) == 2
    assert max(len(episode["line"]) for episode in episodes) == 3
    assert report(POSITION_A, "human", "--nodes", "9")["nodes"] == 9
    assert analyze(POSITION_A, "human", "--nodes", "101").exit_code == 2


def test_an_only_move():
    assert "Kg8 is my only move" in analyze("7k/8/6K1/8/8/8/8/7R b - - 0 1", "human").stdout


def test_a_mate_and_its_proof():
    told = report(LASKER_THOMAS, "mate")
    assert told["move"] == "h5h7" and told["nodes"] <= 300 and len(told["line"]) == 2 * told["mate"] - 1
    assert "12... Kh8 13. Ng6#" in analyze(LASKER_THOMAS, "mate").stdout


def test_the_tree_of_a_mate():
    assert "1. Qh6  threatens mate" in analyze(WEDGE, "mate", "--tree").stdout
    assert [step["move"] for step in report(WEDGE, "mate", "--tree")["tree"] if step["proved"]] == ["d2h6"]


@pytest.mark.parametrize(
    ("position", "options", "words"),
    [("start", [], "Every check and threat"), (LASKER_THOMAS, ["--nodes", "20"], "More --nodes")],
)
def test_no_mate(position, options, words):
    result = analyze(position, "mate", *options)
    assert result.exit_code == 0 and result.stdout.startswith("No mate found") and words in result.stdout
    told = report(position, "mate", *options)
    assert told["move"] is None and "mate" not in told


@BOTH
def test_the_most_moves(search):
    assert chess.Move.from_uci(report(CROWDED, search)["move"]) in chess.Board(CROWDED).legal_moves


@BOTH
def test_a_finished_game(search):
    assert "checkmate" in analyze("1. f3 e5 2. g4 Qh4#", search).stdout
    assert report("k7/8/1K6/4B3/8/8/8/8 b - - 0 1", search)["ending"] == "stalemate"


@BOTH
def test_an_option_of_the_full_search_is_refused(search):
    result = analyze("start", search, "--no-advice")
    assert result.exit_code == 2 and "does not apply" in result.stderr


@BOTH
def test_huge_limits(search):
    assert analyze(WEDGE, search, "--depth", "9" * 30, "--time", "1e300").exit_code == 0
    assert analyze(WEDGE, search, "--nodes", "9" * 30).exit_code in (1, 2)
