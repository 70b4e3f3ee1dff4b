import json
import re
from collections import Counter
from itertools import islice

import chess
import pytest

from marla.cli import finding
from marla.games.pgn import sharing
from marla.rulebook.illustration import master_games

MATE = '[White "Fool, A."]\n[Black "Sage"]\n[BlackElo "2000"]\n[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n'


def is_pawn_to_d5(board, move):
    return board.pawns >> move.from_square & 1 and move.to_square == (chess.D5 if board.turn else chess.D4)


@pytest.mark.parametrize(
    ("condition", "oracle"),
    [
        ("you play d5", lambda board, move: is_pawn_to_d5(board, move) and not board.is_capture(move)),
        ("you play a check.", chess.Board.gives_check),
        ("there are no queens and you play a capture", lambda board, move: not board.queens and board.is_capture(move)),
        ("you castle kingside and you are White", lambda board, move: board.turn and board.is_kingside_castling(move)),
        ("you capture, and you give check", lambda board, move: board.is_capture(move) and board.gives_check(move)),
        ("you play a queen move", lambda board, move: board.queens >> move.from_square & 1),
    ],
)
def test_the_move_played_and_your_results_agree_with_python_chess(run, condition, oracle):
    games, expected, outcomes = [game for game in islice(master_games(), 20) if game.result != "*"], [], set()
    for number, game in enumerate(games, 1):
        board = game.start
        for ply, move in enumerate(game.moves):
            if oracle(board, move):
                expected.append((number, ply))
                outcome = "drew" if "/" in game.result else "won" if (game.result == "1-0") == board.turn else "lost"
                outcomes.add((number, board.turn, outcome))
            board.push(move)
    found = json.loads(run("find", condition, "-", "--json", typed="\n\n".join(game.text for game in games)).stdout)
    assert len(expected) > 3
    assert [(match["game"], match["ply"]) for match in found["matches"]] == expected
    assert +Counter(found["your_results"]) == Counter(outcome for *_, outcome in outcomes)


@pytest.mark.parametrize(
    ("options", "plies", "outcomes"),
    [
        ((), [0, 1, 2, 3, 4], {"won": 1, "lost": 1}),
        (("--player", "fool"), [0, 2, 4], {"lost": 1}),
        (("--min-elo", 2000, "--first"), [1], {"won": 1}),
    ],
)
def test_you_are_the_chosen_player(run, options, plies, outcomes):
    found = json.loads(run("find", "you have a king", "-", "--json", *options, typed=MATE).stdout)
    assert [match["ply"] for match in found["matches"]] == plies
    assert +Counter(found["your_results"]) == outcomes


def test_the_chosen_player_may_move_first_as_black(run):
    game = '[Black "Sage"]\n[FEN "4k3/7p/8/8/8/8/8/4K3 b - - 0 9"]\n\n9... h5 10. Kd2 h4 *\n'
    found = json.loads(run("find", "you move a man", "-", "--json", "--player", "Sage", typed=game).stdout)
    assert [match["ply"] for match in found["matches"]] == [0, 2]


def test_a_player_who_is_not_there_is_an_error_in_any_process(run, folder, monkeypatch):
    monkeypatch.setattr(sharing, "SEGMENT_CHARACTERS", 500)
    (folder / "games.pgn").write_text(MATE * 40)
    search = "find", "you play e4", "games.pgn", "--jobs", 2
    assert 'nearest names are "Sage"' in run(*search, "--player", "Saga", status=1).stderr
    assert "rated 2001 or more" in run(*search, "--min-elo", 2001, status=1).stderr


def test_the_page_has_a_diagram_a_move_and_keeps_text_as_text(run, folder, monkeypatch):
    monkeypatch.setattr(finding, "MOST_DIAGRAMS", 4)
    said = run("find", "you move a pawn", "-", "-o", "found.html", typed=MATE.replace("Sage", "<script>") * 2).stdout
    page = (folder / "found.html").read_text()
    assert "the first 4 diagrams" in said
    assert page.count("<figure>") == 4
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert all(f'id="{name}"' in page for name in set(re.findall(r'href="#?([^"]*)"', page)))
    assert '<use href="#black-king" x="135" y="315"/>' in page.split("<figure>")[2]
