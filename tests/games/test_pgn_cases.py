"""The sample files in cases/, which are model-written, and other programs' exports."""

import io
import json
from pathlib import Path

import chess
import chess.pgn
import pytest

from marla import read_games
from marla.files import decode
from marla.games.pgn.files import read_pieces
from marla.resources import shipped

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))

# Where python-chess gives moves for what is not a whole game of chess.
EXPORTS_SKIPPED = {
    "black2move.pgn": "illegal move",
    "castling.pgn": "truncated",
    "newline.pgn": "truncated",
    "no_moves_but_game_termination_2.pgn": "conflicting results",
    "z0.pgn": "null move",
    "anastasian-lewis.pgn": "null move",
    "headers-and-moves-on-the-same-line.pgn": "another variant",
    "antichess-programfox.pgn": "another variant",
    "cutechess-fischerrandom.pgn": "another variant",
    "knightvuillaume-jannlee-zh-lichess.pgn": "another variant",
    "saturs-jannlee-zh-lichess.pgn": "another variant",
}


def oracle_moves(text):
    file = io.StringIO(text)
    return [list(game.mainline_moves()) for game in iter(lambda: chess.pgn.read_game(file), None)]


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name):
    expected, skips = EXPECTED[name], []
    games = list(read_games(CASES / name, on_skip=skips.append))

    assert [[move.uci() for move in game.moves] for game in games] == expected["games"]
    assert [game.result for game in games] == expected["results"]
    for game, tags in zip(games, expected.get("tags", []), strict=False):
        assert tags.items() <= game.tags.items()
    starts = expected.get("start_fens", [None] * len(games))
    assert [game.start.fen() for game in games] == [fen or chess.STARTING_FEN for fen in starts]
    assert len(skips) == expected["skipped"]
    for skip in skips:
        assert any(cause in skip.reason for cause in expected["cause"].split(" or "))
        assert skip.file.endswith(name)


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith(".pgn")])
@pytest.mark.parametrize("size", [1, 7, 100])
def test_where_the_text_is_parted_makes_no_difference(name, size):
    text = decode((CASES / name).read_bytes())
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    assert list(read_pieces(name, pieces)) == list(read_pieces(name, [text]))


def test_master_games_are_read_as_python_chess_reads_them():
    games = list(read_games(shipped("training") / "sample.pgn.zst", on_skip=pytest.fail))
    assert len(games) == 4795
    for game in games[::25]:
        assert [game.moves] == oracle_moves(game.text)


def test_other_programs_exports(shared):
    paths = sorted((shared / "data" / "pgn-exports").glob("*/*.pgn"))
    assert len(paths) > 50
    for path in paths:
        skips = []
        moves = [game.moves for game in read_games(path, on_skip=skips.append)]
        if path.name in EXPORTS_SKIPPED:
            assert (moves, {skip.cause for skip in skips}) == ([], {EXPORTS_SKIPPED[path.name]}), path
        elif path.name == "leading-whitespace.pgn":
            # python-chess takes an indented tag for moves, and runs games together.
            assert [len(line) for line in moves] == [5, 5, 5, 5]
        elif path.name == "ep.pgn":
            # python-chess takes an end marker after a blank line for another game.
            assert [*moves, []] == oracle_moves(path.read_text())
        else:
            assert (moves, skips) == (oracle_moves(decode(path.read_bytes())), []), path
