import gzip
import io
import json
from itertools import islice

import chess
import chess.pgn
import pytest

from marla.games.pgn import sharing
from marla.rulebook.illustration import master_games

MATE = '[White "Fool"]\n[Black "Sage"]\n[Result "0-1"]\n\n1. f3 {Why?} e5 2. g4 (2. e4) Qh4# 0-1\n\n'
QUIET = '[White "A"]\n[Black "B"]\n[Result "1/2-1/2"]\n\n1. e4 e5 1/2-1/2\n\n'


def has_rook_on_open_file(board):
    rooks = board.pieces(chess.ROOK, board.turn)
    return any(not board.pawns & chess.BB_FILES[chess.square_file(rook)] for rook in rooks)


@pytest.mark.parametrize(
    ("condition", "oracle"),
    [
        ("you have a rook on an open file", has_rook_on_open_file),
        ("you are in check", chess.Board.is_check),
        ("there are no queens.", lambda board: not board.queens),
    ],
)
def test_matches_agree_with_python_chess(run, folder, condition, oracle):
    text = "\n\n".join(game.text for game in islice(master_games(), 15)) + "\n\n" + MATE
    (folder / "games.pgn").write_text(text)
    expected, source, number = [], io.StringIO(text), 0
    while game := chess.pgn.read_game(source):
        number, board = number + 1, game.board()
        for move in [*game.mainline_moves(), None]:
            if oracle(board):
                expected.append({"game": number, "ply": len(board.move_stack), "fen": board.fen()})
            if move:
                board.push(move)
    assert len(expected) > 20
    assert json.loads(run("find", condition, "games.pgn", "--json").stdout)["matches"] == expected


def test_the_list_has_places_counts_and_results(run):
    assert run("find", "you are in check", "-", typed=QUIET + MATE).stdout.splitlines() == [
        "Game 2: Fool - Sage, 0-1  at move 3",
        "It holds in 1 of 8 positions, in 1 of 2 games.",
        "Results for you: lost 1 (100%).",
    ]


def test_boards_show_the_position(run):
    assert "[q]" in run("find", "you are in check", "-", "--boards", typed=MATE).stdout


def test_the_output_marks_the_place_and_keeps_the_users_notes(run, folder):
    run("find", "you are in check", "-", "-o", "found.pgn", typed=QUIET + MATE)
    text = (folder / "found.pgn").read_text()
    assert text.count("[White ") == 1
    assert "{Why?} 1... e5 2. g4 (2. e4) 2... Qh4# {MARLA: here you are in check.} 0-1" in " ".join(text.split())


def test_first_and_limit_cut_the_search_short(run, folder):
    arguments = ("find", "you have a king", "-", "--first", "--limit", 2, "--json", "-o", "two.pgn")
    found = json.loads(run(*arguments, typed=QUIET * 3).stdout)
    assert [(match["game"], match["ply"]) for match in found["matches"]] == [(1, 0), (2, 0)]
    assert (folder / "two.pgn").read_text().count("[White ") == 2


def test_a_condition_may_ask_what_is_advised(run):
    found = json.loads(run("find", "you are advised to move a queen", "-", "--json", typed=MATE).stdout)
    assert [match["ply"] for match in found["matches"]] == [3]


def test_a_skipped_game_keeps_its_number(run):
    result = run("find", "you are in check", "-", typed=QUIET.replace("e5", "Ke7") + MATE)
    assert "Game 2:" in result.stdout
    assert "illegal move" in result.stderr


def test_bad_input_changes_no_file(run, folder):
    (folder / "games.pgn").write_text(MATE)
    (folder / "old.pgn").write_text("old")
    assert "pased" in run("find", "you have a pased pawn", "games.pgn", "-o", "old.pgn", status=1).stderr
    run("find", "you are in check", "-", "-o", "old.pgn", typed="nothing here", status=1)
    assert "also an input" in run("find", "you are in check", "games.pgn", "-o", "games.pgn", status=1).stderr
    assert ((folder / "old.pgn").read_text(), (folder / "games.pgn").read_text()) == ("old", MATE)


def test_an_escape_code_in_a_name_stays_text(run):
    assert "\\x1b[2J[bold]" in run("find", "you are in check", "-", typed=MATE.replace("Fool", "\x1b[2J[bold]")).stdout


@pytest.mark.parametrize("cut_short", [False, True])
def test_sharing_a_file_among_processes_changes_nothing(run, folder, monkeypatch, cut_short):
    monkeypatch.setattr(sharing, "SEGMENT_CHARACTERS", 2000)
    games = [game.text + "\n\n" for game in islice(master_games(), 60)]
    games[7], games[30], games[31] = QUIET.replace("e5", "Ke7"), QUIET.replace("e5", "{ e5"), "A banner.\n\n" + MATE
    packed = gzip.compress("".join(games).encode())
    (folder / "games.pgn.gz").write_bytes(packed[:-500] if cut_short else packed)
    alone, shared = (
        run("find", "you are in check", "games.pgn.gz", "--json", "-o", f"{jobs}.pgn", "--jobs", jobs)
        for jobs in (1, 2)
    )
    assert json.loads(alone.stdout)["skipped"] == 2 + cut_short
    assert (alone.stdout, alone.stderr) == (shared.stdout, shared.stderr)
    assert (folder / "1.pgn").read_text() == (folder / "2.pgn").read_text()


def test_a_term_that_is_taught_again_is_read_again(run):
    assert "in 0 of" in run("find", "there is an open file", "-", typed=QUIET).stdout
    run("teach", "An open file is a file with a king on it.")
    assert "in 3 of" in run("find", "there is an open file", "-", typed=QUIET).stdout
