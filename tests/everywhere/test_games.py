import gzip
import json
from pathlib import Path

import pytest

from tests.everywhere.samples import GAME_READERS, master_games, snapshot

BAD_GAME = '[Event "Bad"]\n\n1. e4 e5 2. Ke3 1-0\n\n'
LONG_GAME = "1. e4 e5 " + "Nf3 Nf6 Ng1 Ng8 " * 500
MATCH = "match mine.maxims mine.maxims --games 1 --nodes 1 --adjudicate --openings {}"

every_reader = pytest.mark.parametrize("line", GAME_READERS.values(), ids=GAME_READERS)


@pytest.mark.parametrize("line", [*GAME_READERS.values(), MATCH], ids=[*GAME_READERS, "match"])
def test_a_bad_game_is_reported_with_its_line_and_a_run_with_no_other_fails(run, folder, line):
    Path("mixed.pgn").write_text(BAD_GAME + "".join(master_games()[:2]))
    assert "Skipped mixed.pgn:3: illegal move" in run(line, "mixed.pgn").stderr
    Path("bad.pgn").write_text(BAD_GAME)
    Path("empty.pgn").touch()
    before = snapshot(folder)
    for name in ("bad.pgn", "empty.pgn", "missing.pgn"):
        assert name in run(line.replace("{} many.pgn", "{}"), name, status=1).stderr.splitlines()[-1]
    assert snapshot(folder) == before


@pytest.mark.parametrize("line", [*GAME_READERS.values(), "discover {}"], ids=[*GAME_READERS, "discover"])
def test_strict_stops_at_the_first_bad_game_and_writes_nothing(run, folder, line):
    Path("mixed.pgn").write_text(master_games()[0] + BAD_GAME * 2)
    before = snapshot(folder)
    assert run(f"{line} --strict", "mixed.pgn", status=1).stderr.count("illegal move") == 1
    assert snapshot(folder) == before


@every_reader
def test_packed_utf_16_on_standard_input_gives_the_same(run, line):
    line += " --json" + " --dry-run" * line.startswith("train")
    packed = gzip.compress(Path("games.pgn").read_text().replace("\n", "\r\n").encode("utf-16"))
    assert json.loads(run(line, "-", typed=packed).stdout) == json.loads(run(line, "games.pgn").stdout)


@pytest.mark.parametrize("name", ["book", "evidence", "find", "score", "train"])
def test_a_game_of_two_thousand_plies(run, name):
    Path("long.pgn").write_text(f'[Event "Long"]\n\n{LONG_GAME} 503. d4 exd4 504. Qxd4 1-0\n\n{master_games()[0]}')
    assert json.loads(run(f"{GAME_READERS[name]} --json", "long.pgn").stdout)["skipped"] == 0


@pytest.mark.parametrize("name", ["annotate", "evidence", "score", "train"])
def test_an_escape_code_in_a_tag_or_comment_stays_text(run, name):
    player = "[bold]Al\x1b[2J"
    moves = [text.partition("\n\n")[2].replace("2. ", "{\x1b[2J} 2. ", 1) for text in master_games()[:3]]
    Path("odd.pgn").write_text("".join(f'[White "{player}"]\n[Event "\x1b[2J"]\n\n{text}' for text in moves))
    run(GAME_READERS[name], "odd.pgn")
    run(f"{GAME_READERS[name]} --player '{player}'", "odd.pgn")
    assert "[bold]Al" in run(f"{GAME_READERS[name]} --player '[bold]Am[2J'", "odd.pgn", status=1).stderr
