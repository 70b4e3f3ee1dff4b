"""Deeper looks, one evaluation for each position, threats and praise."""

import itertools

import chess
import pytest

import marla
from marla.coach.analysis import STRETCH, Analyst
from marla.coach.coach import Coach
from marla.coach.judge import SHORTEST_LINE
from marla.games.positions import read_position
from marla.rulebook.book import Rulebook

OPERA = """e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 O-O-O Rd8
Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8# 1-0"""


@pytest.fixture(scope="module")
def coach(primer):
    return Coach(primer)


@pytest.fixture(scope="module")
def opera(coach, tmp_path_factory):
    path = tmp_path_factory.mktemp("opera") / "opera.pgn"
    path.write_text(OPERA)
    (game,) = Analyst(coach.book, 3_000).assessed([(game, chess.COLORS) for game in marla.read_games(path)], 2)
    return game


def assessed(coach, position, san):
    board = read_position(position)
    return coach.explain(board, board.parse_san(san)).assessment


def test_a_position_has_one_evaluation(opera):
    assert len(opera.moves) > STRETCH
    for before, following in itertools.pairwise(opera.moves):
        assert before.played.centipawns == pytest.approx(-following.best.centipawns, abs=bool(following.best.mate))


def test_a_marked_move_has_whole_lines(opera):
    lines = [line for move in opera.moves if move.mark for line in (move.best, move.played) if not line.mate]
    assert lines
    assert all(len(line.line) >= SHORTEST_LINE for line in lines)


def test_praise_is_rare(opera):
    praised = [board.san(move.played.move) for _, board, move in opera.turns() if move.is_strong]
    assert set(praised) <= {"Nxb5", "Rxd7", "Rd1", "Qb8+", "Qb3", "O-O-O"}
    assert praised


def test_a_sacrifice_is_searched_until_it_is_seen_to_win():
    coach = Coach(Rulebook.load("standard"))
    assessment = assessed(coach, "3r2k1/p4ppp/1q6/8/8/2R1P3/P3QPPP/6K1 b - - 0 29", "Qb2")
    assert assessment.is_best
    assert assessment.is_sacrifice
    assert assessment.played.centipawns > 300


@pytest.mark.parametrize(
    ("position", "san"),
    [
        ("1. e4 d5 2. exd5 Qxd5 3. Nc3 Qe5+ 4. Qe2 Qxe2+", "Bxe2"),
        ("1. e4 e5 2. Nf3 Qg5", "Nxg5"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6", "dxc6"),
        ("1. e4 d5 2. exd5 Qxd5 3. Nc3", "Qa5"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5", "Bxf7+"),
    ],
)
def test_the_obvious_and_the_unsound_get_no_praise(coach, position, san):
    assert not assessed(coach, position, san).is_strong


def test_an_ignored_threat_is_found(coach):
    assessment = assessed(coach, "1. e4 e5 2. Bc4 Nc6 3. Qh5", "Nf6")
    assert assessment.ignores_threat
    assert (assessment.threat.move.uci(), assessment.threat.mate) == ("h5f7", 1)


def test_a_fault_of_the_move_itself_is_no_threat(coach):
    assessment = assessed(coach, "1. e4 d6", "Qg4")
    assert (assessment.mark, assessment.threat, assessment.is_unsure) == ("??", None, False)
