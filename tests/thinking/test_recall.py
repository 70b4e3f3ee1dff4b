import itertools
import json
import random

import chess
import pytest
from click.testing import CliRunner

import marla
from marla.cli.main import marla as cli
from marla.kernel.record import Record
from marla.resources import shipped
from marla.thinking.definitions import frequent_formations
from marla.thinking.diagrams import quiet_diagrams
from marla.thinking.memory import Stimulus, rebuild, score
from marla.thinking.men import BLACK, Man, board_of, men_in, stacked
from marla.thinking.net import Net
from marla.thinking.recall import Experiment


@pytest.fixture(scope="module")
def games():
    return list(itertools.islice(marla.read_games(shipped("training") / "sample.pgn.zst"), 1300))


@pytest.fixture(scope="module")
def experiment(games):
    return Experiment(games[150:], games[:150], 2500)


@pytest.fixture
def recall(games, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(lessons, tests, *options):
        for name, part in (("learn.pgn", lessons), ("test.pgn", tests)):
            (tmp_path / name).write_text("\n\n".join(game.text for game in games[part]))
        return CliRunner().invoke(cli, ["recall", "learn.pgn", "--test", "test.pgn", *options])

    return run


def diagram(fen):
    men = chess.BaseBoard(fen).piece_map()
    return bytes(men[s].piece_type + BLACK * (not men[s].color) if s in men else 0 for s in chess.SQUARES)


def test_diagrams_are_the_quiet_positions_that_python_chess_finds(games):
    for game in games[:20]:
        board, expected, captured = game.start, [], False
        for move in game.moves:
            quiet = not (captured or board.is_check() or board.is_capture(move))
            if quiet and board.turn and 15 <= board.fullmove_number <= 30:
                expected.append(board.board_fen())
            captured = board.is_capture(move)
            board.push(move)
        found = quiet_diagrams(Record(), game.packed_moves, 15, 30)
        assert [board_of(men_in(each)).board_fen() for each in found] == expected


def test_master_positions_are_recalled_and_random_ones_are_not(experiment):
    curve = experiment.curve()
    assert curve[-1].master.recall >= 0.73
    assert curve[-1].random.recall <= 0.30
    assert 0 < curve[-1].master.misplaced < 0.05
    assert [trial.master.recall for trial in curve] == sorted(trial.master.recall for trial in curve)


@pytest.mark.parametrize("span", [1, 7])
def test_memory_holds_only_a_few_learned_chunks(experiment, span):
    learned = {frozenset(chunk.image) for chunk in experiment.net.chunks}
    for stimulus in experiment.masters[:40]:
        held = stimulus.memorize(experiment.net, 2500, span)
        assert 0 < len(held) <= span
        assert all(2 <= len(image) <= 7 for image in held)
        assert all(image in learned or frozenset(map(Man.mirrored, image)) in learned for image in held)
        assert rebuild(held) <= set().union(*held)


def test_the_first_chunks_of_a_net_are_the_smaller_net(games, experiment):
    assert Experiment(games[150:], games[:150], 100).trial(100) == experiment.trial(100)


def test_a_random_position_has_the_same_men(experiment):
    for stimulus in experiment.masters[:40]:
        shuffled = stimulus.shuffled(random.Random(1))
        assert sorted(shuffled.diagram) == sorted(stimulus.diagram) and shuffled.diagram != stimulus.diagram
        assert not board_of(shuffled.men).pawns & chess.BB_BACKRANKS


def test_a_man_taken_for_granted_is_misplaced_and_black_is_seen_like_white():
    net = Net(stacked([diagram("8/8/8/8/8/8/5PPP/6K1")] * 10), 100)
    result = score([Stimulus(diagram("6k1/5pp1/7p/8/8/8/8/8"))], net, 100)
    assert (result.recall, result.misplaced) == (3 / 4, 1 / 4)


def test_the_report(recall):
    report = json.loads(recall(slice(200), slice(200, 230), "--chunks", "300", "--json").stdout)
    assert report["recall"] > 0.5 > 0.2 > report["random_recall"] and 2 < report["chunk_size"] < 7
    assert [trial["chunks"] for trial in report["curve"]] == [10, 30, 100, 300]
    text = recall(slice(200), slice(200, 230), "--chunks", "300", "--show", "1").stdout
    assert f"Put back {report['recall']:.1%}" in text and "The same men at random" in text


def test_no_game_is_both_learned_and_tested(recall):
    result = recall(slice(200), slice(200), "--chunks", "30", "--json")
    report = json.loads(result.stdout)
    assert report["positions"] > 10 and report["games"] + report["positions"] <= 200
    assert "test games too" in result.stderr


def test_too_few_games(recall):
    result = recall(slice(10), slice(10, 40))
    assert result.exit_code == 1 and "Too few games" in result.stderr


def test_test_games_with_no_middlegame(recall, tmp_path):
    recall(slice(10), slice(1))
    (tmp_path / "short.pgn").write_text("1. e4 e5 *")
    result = CliRunner().invoke(cli, ["recall", "learn.pgn", "--test", "short.pgn"])
    assert result.exit_code == 1 and "No test game reaches a middlegame" in result.stderr


def test_definitions_read_back_and_hold_where_their_men_stand(experiment):
    formations = frequent_formations(experiment.net, 8)
    book = marla.Rulebook.parse("\n".join(formation.sentence for formation in formations))
    assert len(book.terms) == 8
    for formation in formations:
        held = []
        for stimulus in experiment.masters:
            board = chess.Board(f"{board_of(stimulus.men).board_fen()} w")
            held.append(book.holds(f"you have {formation.name}", board))
            assert held[-1] == set(formation.men).issubset(stimulus.men)
        assert any(held)


def test_definitions_are_written_to_a_rulebook(recall, tmp_path):
    options = ["--chunks", "200", "--definitions", "3", "-r", "terms", "-o", "seen.maxims", "--json"]
    sentences = json.loads(recall(slice(200), slice(200, 230), *options).stdout)["definitions"]
    assert len(sentences) == 3
    assert [term.sentence for term in marla.Rulebook.load(tmp_path / "seen.maxims").terms if term.own] == sentences
