import math
from dataclasses import replace
from itertools import islice

import chess
import pytest

import marla
from marla.errors import InputError
from marla.learning.dataset import Dataset
from marla.learning.recipe import STYLES, style_games
from marla.learning.scoring import score
from marla.learning.selection import Selection

BOOK = "Capture a man at a profit. Don't move a man at a loss. A pawn is worth 1 pawn. A piece is worth 3 pawns."


def test_score_agrees_with_advise(run, pgn, games, rulebook):
    book, rows = marla.Rulebook.parse(BOOK), []
    for game in games[:4]:
        board = game.start
        for ply, move in enumerate(game.moves, 1):
            if ply >= 11 and len(ranking := book.advise(board)) > 1:
                [played] = (advice for advice in ranking if advice.move == move)
                places = [place for place, advice in enumerate(ranking) if advice.weight == played.weight]
                shares = [sum(place < top for place in places) / len(places) for top in (1, 3)]
                rows.append([*shares, -math.log(played.probability)])
            board.push(move)
    report = run("score", pgn(4), "-r", rulebook(BOOK), "--json")
    assert report["positions"] == len(rows)
    means = [sum(column) / len(rows) for column in zip(*rows, strict=True)]
    assert [report["top1"], report["top3"], report["loss"]] == pytest.approx(means)


def test_a_sample_has_the_size_asked_for(run, pgn, rulebook):
    whole = run("score", pgn(200), "-r", rulebook(BOOK), "--json")
    sample = run("score", pgn(200), "-r", rulebook(BOOK), "--sample", 3_000, "--json")
    assert sample["positions"] == 3_000
    assert sample["top1"] == pytest.approx(whole["top1"], abs=0.02)
    assert run("score", pgn(200), "-r", rulebook(BOOK), "--sample", 10**6, "--json") == whole


def test_a_search_foretells_more_than_no_advice_does(run, pgn, rulebook):
    options = pgn(20), "-r", rulebook("A pawn is worth 1 pawn. A piece is worth 3 pawns."), "--sample", 150, "--json"
    searched = run("score", *options, "--search", "--nodes", 1_000)
    assert searched["positions"] == 150
    assert searched["top1"] > run("score", *options)["top1"] + 0.05


@pytest.mark.parametrize(
    ("asked", "name", "matches"),
    [
        ("tal", "Tal, Mihail", True),
        ("Mihail Tal", "Tal,M.", True),
        ("Tal, M", "Tal, Mihail", True),
        ("Reti", "Réti, Richard", True),
        ("Tal", "Talla, Vladimir", False),
        ("Tigran Petrosian", "Petrosian, Arshak B", False),
        ("M", "Tal, M", False),
    ],
)
def test_players_are_found_by_name(games, asked, name, matches):
    assert Selection(asked).studies(replace(games[0], tags={"White": name}), chess.WHITE) == matches


def test_the_nearest_name_is_offered(games):
    renamed = [*games[:50], replace(games[0], tags={"Black": "Tal, Mihail"})]
    with pytest.raises(InputError, match='nearest names are "Tal, Mihail"'):
        list(Selection("Mikhail Tal").examples(renamed))


def test_only_the_moves_of_the_player_with_the_rating_count(games):
    [example] = Selection(min_elo=2500).examples([replace(games[0], tags={"WhiteElo": "2499", "BlackElo": "2500"})])
    assert example.wanted.nonzero()[0].tolist() == list(range(11, len(games[0].moves), 2))


@pytest.mark.parametrize(("name", "other"), [("tal", "petrosian"), ("petrosian", "tal")])
def test_each_style_foretells_its_own_player_better(shared, executor, name, other):
    games = islice(style_games(shared / "data" / "games" / f"{name}.pgn", kept_back=True), 0, None, 4)
    dataset = Dataset.of(Selection(STYLES[name]).examples(games))
    own, foreign = (score(marla.Rulebook.load(style), dataset, executor, lambda *_: None) for style in (name, other))
    assert own.loss < foreign.loss
