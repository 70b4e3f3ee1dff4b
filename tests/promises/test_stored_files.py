"""Files of format 1 always open, and mean what they meant. Nothing in format1/ may ever be edited to pass a test."""

import json
import shutil
from pathlib import Path

import chess
import pytest
from click.testing import CliRunner

from marla import Rulebook, read_games
from marla.cli.main import marla
from marla.games.book import OpeningBook
from marla.interactive.game import Game, TimeControl

STORED = Path(__file__).with_name("format1")
ANSWERS = json.loads((STORED / "answers.json").read_text())


@pytest.fixture(scope="module")
def book():
    return Rulebook.load(STORED / "club.maxims")


def amounts(book, fen, san):
    board = chess.Board(fen)
    advice = next(advice for advice in book.advise(board) if advice.move == board.parse_san(san))
    return {reason.maxim.title: reason.amount for reason in advice.reasons}


def stored_weight(line):
    return float((STORED / "club.weights").read_text().partition(f"\n{line} = ")[2].split()[0])


@pytest.mark.parametrize("game", ANSWERS)
def test_the_rulebook_gives_the_answers_that_it_gave(book, game):
    fen, _, moves = game.partition(" moves ")
    board = chess.Board(fen)
    for move in moves.split():
        board.push_uci(move)
    weights = {advice.move.uci(): advice.weight for advice in book.advise(board)}
    assert weights == pytest.approx(ANSWERS[game]["weights"], abs=1e-4)
    assert book.evaluate(board).centipawns == pytest.approx(ANSWERS[game]["centipawns"], abs=1)


def test_a_weight_finds_its_maxim_by_name_by_meaning_and_through_an_include(book):
    fen = "r3k3/8/8/8/3p4/5N2/8/4K2R w K - 0 30"
    assert amounts(book, fen, "O-O")["Home"] == 3.25  # the including file's
    assert amounts(book, fen, "Rh8+")["Loud"] == 0.75  # the included file's
    assert amounts(book, fen, "Nxd4")["Prefer to take a pawn."] == stored_weight('"Prefer to capture a pawn." advice 1')


def test_a_square_in_a_weights_file_is_as_the_mover_sees_it(book):
    board = chess.Board()
    expected = stored_weight('"Landing" advice 1, to c3')
    assert (
        amounts(book, board.fen(), "Nc3")["Landing"]
        == amounts(book, board.mirror().fen(), "Nc6")["Landing"]
        == expected
    )


def test_every_stored_weight_is_used_and_the_examples_hold():
    result = CliRunner().invoke(marla, ["check", "-r", str(STORED / "club.maxims"), "--json"])
    report = json.loads(result.stdout)
    assert (report["mistakes"], report["unused_weights"], report["examples"]) == ([], [], 1)


def test_every_stored_case_still_has_its_place(book):
    lines = (STORED / "club.weights").read_text().splitlines()[1:-1]
    parts = {part for entry in book.maxims + book.valuations for part in book.weights.by_part(entry)}
    assert {line.rpartition('" ')[2].partition(" = ")[0] for line in lines} <= parts


def test_teaching_adds_to_it_and_changes_nothing_else(tmp_path):
    copy = shutil.copytree(STORED, tmp_path / "copy")
    assert CliRunner().invoke(marla, ["teach", "-r", str(copy / "club.maxims"), "Promote.", "--json"]).exit_code == 0
    assert (copy / "club.maxims").read_bytes() == (STORED / "club.maxims").read_bytes() + b"Promote.\n"
    assert (copy / "club.weights").read_bytes() == (STORED / "club.weights").read_bytes()


def test_what_a_rulebook_may_include_and_the_terms_that_it_may_use():
    for name in ("standard terms", "standard valuations", "standard maxims", "thesis maxims"):
        assert Rulebook.parse(f"Include the {name}.").terms
    terms = {term.name for term in Rulebook.load("terms").terms}
    assert set((STORED / "terms.txt").read_text().splitlines()) <= terms


def test_the_opening_book():
    book, board = OpeningBook(STORED / "book.bin"), chess.Board()
    assert book.choose(board).uci() == "e2e4" and len(book.moves(board)) == 1
    # From three won games and two: 50 * 3 / (3 + 3), and 50 * (2 / 3) * 2 / (2 + 3).
    assert {move.uci(): bonus for move, bonus in book.bonuses(board).items()} == {"e2e4": 25, "d2d4": 13}
    for san in ("e4", "e5", "Nf3", "Nf6", "Be2", "Be7"):
        board.push_san(san)
    assert board.san(book.choose(board)) == "O-O"
    book.close()


def test_the_saved_game():
    (game,) = read_games(STORED / "game.pgn", on_skip=pytest.fail)
    resumed = Game.resumed(game)
    assert resumed.board.fen() == "2kr4/pp3ppp/8/8/8/8/PP3PPP/2R2RK1 b - - 3 21" and len(resumed.board.move_stack) == 3
    assert (resumed.person, resumed.level, resumed.coached) == (chess.BLACK, 3, True)
    assert (resumed.rulebook, resumed.lessons) == ("thesis", ["Home: Always castle."])
    assert (resumed.control, resumed.used) == (TimeControl(600, 5), {chess.WHITE: 12.5, chess.BLACK: 40})


def test_the_users_own_files_stay_where_they_are(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "marla" / "games").mkdir(parents=True)
    shutil.copy(STORED / "basics.maxims", tmp_path / "marla" / "mine.maxims")
    shutil.copy(STORED / "game.pgn", tmp_path / "marla" / "games" / "2026-12-25-120000-abcd.pgn")
    assert [maxim.name for maxim in Rulebook.load().maxims] == ["Home", "Rash", "Loud"]
    assert "2kr4/pp3ppp/" in CliRunner().invoke(marla, ["play", "--resume"], input="fen\n").stdout
