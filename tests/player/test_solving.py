import json

import chess
import pytest
from click.testing import CliRunner

from marla.cli.main import marla
from marla.games.epd import parse_epd

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R5K1 w - -"
MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - -"
MATED_IN_ONE = "k7/8/1K6/8/8/8/8/7R b - -"


def solve(tmp_path, lines, *options):
    path = tmp_path / "suite.epd"
    path.write_text("\n".join(lines))
    result = CliRunner().invoke(marla, ["solve", str(path), "--depth", "5", *options])
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout


def test_what_solves_a_position(tmp_path):
    verdicts = {
        f"{MATE_IN_ONE} bm #1;": True,
        f"{MATE_IN_TWO} bm #2;": True,
        f"{MATE_IN_TWO} bm M2;": True,
        f"{MATE_IN_TWO} dm #2;": True,
        f"{MATE_IN_TWO} bm #1;": False,
        f"{MATED_IN_ONE} bm #-1;": True,
        f"{MATED_IN_ONE} bm #1;": False,
        f"{MATE_IN_ONE} bm Ra8#; bm Ra7;": True,
        f"{MATE_IN_ONE} am Ra8#; am Ra7;": False,
        f"{MATE_IN_ONE} am Ra8#; dm 1;": False,
        f"{MATE_IN_TWO} am Rh2; dm 1;": False,
        f"{MATE_IN_ONE} am Ra7; dm 1;": True,
    }
    report = json.loads(solve(tmp_path, verdicts, "--json"))
    assert dict(zip(verdicts, (result["solved"] for result in report["results"]), strict=True)) == verdicts


def test_points_are_added_up(tmp_path):
    lines = [
        f'{MATE_IN_ONE} bm Ra7; c0 "Ra7=10, Ra8#=3";',
        f'{MATE_IN_ONE} bm Ra8; c8 "10 2"; c9 "a1a8 a1a7";',
        f'{MATE_IN_ONE} c0 "Ra7=10, Ra6=5";',
    ]
    assert solve(tmp_path, lines).endswith("Solved 1 of 3. Scored 13 of 30 points (43.3%).\n")
    report = json.loads(solve(tmp_path, lines, "--json"))
    assert [result["points"] for result in report["results"]] == [3, 10, 0]
    assert (report["points"], report["max_points"]) == (13, 30)


@pytest.mark.parametrize(("comment", "points"), [("a8=Q+=10, a8=N=1", [10, 1]), ("Kd1=2 is my guess", []), ("x=1", [])])
def test_only_a_list_of_moves_gives_points(comment, points):
    position = parse_epd(f'4k3/P7/8/8/8/8/8/4K3 w - - bm a8=Q; c0 "{comment}";')
    assert list(position.points.values()) == points
    assert position.best_moves == (chess.Move.from_uci("a7a8q"),)
