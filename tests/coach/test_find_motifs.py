import json

import pytest
from click.testing import CliRunner

from marla.cli.main import marla

GAMES = """
[FEN "r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1"]

1. Kd2 Kf8 2. Ke1 Ke8 3. Nc7+ Kd7 4. Nxa8 *

[FEN "r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1"]

1. Nc7+ Kd7 2. Nb5 *
"""


def find(tmp_path, condition):
    (tmp_path / "games.pgn").write_text(GAMES)
    return CliRunner().invoke(marla, ["find", condition, str(tmp_path / "games.pgn"), "-r", "terms", "--json"])


@pytest.mark.parametrize(
    ("condition", "plies"),
    [
        ("you play a fork", [4]),
        ("Fork", [4]),
        ("you have a knight and you play a fork.", [4]),
        ("you play a fork and (you have a queen or you have a rook)", []),
    ],
)
def test_a_motif_is_found_where_it_begins(tmp_path, condition, plies):
    matches = json.loads(find(tmp_path, condition).stdout)["matches"]
    assert [(match["game"], match["ply"]) for match in matches] == [(1, ply) for ply in plies]


@pytest.mark.parametrize(
    ("condition", "cause"),
    [("you play forkk", 'did you mean "fork"'), ("you have a rook or you have a queen and you play a fork", "parenth")],
)
def test_what_cannot_be_meant(tmp_path, condition, cause):
    result = find(tmp_path, condition)
    assert (result.exit_code, cause in result.stderr) == (1, True)
