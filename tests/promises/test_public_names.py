"""What has been public keeps working."""

import importlib.metadata
from pathlib import Path

import chess
import pytest

import marla
from tests.everywhere.samples import BASE, MINE
from tests.promises import surface


def test_nothing_public_has_gone_and_nothing_is_public_by_accident():
    present, promised = surface.present(), surface.promised()
    assert sorted(promised - present) == [], "users rely on these"
    assert sorted(present - promised) == [], "to promise these for good, run: python -m tests.promises.surface"


def test_the_programs():
    scripts = importlib.metadata.distribution("marla").entry_points.select(group="console_scripts")
    assert all(callable(scripts[name].load()) for name in ("marla", "marla-uci"))


def test_the_attributes_of_what_python_is_given():
    book, board = marla.Rulebook.parse(BASE + MINE.partition("\n")[2]), chess.Board("4k3/8/8/8/8/8/7P/4K3 w - - 0 1")
    player = marla.Player(book, level=10, trust=0, width=0, lines=1, advice=True, threads=1, hash_megabytes=1)
    for advice in (book.advise(board)[0], player.predict(board, nodes=100)[0]):
        assert advice.move in board.legal_moves and isinstance(advice.weight, float) and 0 < advice.probability < 1
        assert all(reason.maxim in book.maxims for reason in advice.reasons)
    (reason,) = book.advise(board)[0].reasons
    assert (reason.maxim.name, reason.amount, type(reason.squares)) == ("Edge", 4, chess.SquareSet)
    assert reason.maxim.sentence == "Edge: Always move a pawn on the h-file."
    assert [term.name for term in book.terms] == ["open file"]
    evaluation = book.evaluate(board)
    assert [(term.valuation, term.centipawns) for term in evaluation.terms] == [(book.valuations[0], 100)]
    choice = player.choose(board, depth=1)
    assert (choice.line[0], choice.centipawns, choice.mate, choice.depth) == (
        choice.move,
        evaluation.centipawns,
        None,
        1,
    )
    assert choice.nodes > 0


def test_the_attributes_of_games_and_mistakes():
    skips = []
    game, *_ = marla.read_games(Path(__file__).parents[1] / "games/cases/illegal_move.pgn", skips.append)
    assert isinstance(game.tags, dict) and game.start.is_legal(game.moves[0]) and game.result == game.tags["Result"]
    assert skips[0].line > 1 and "illegal move" in skips[0].reason and skips[0].file.endswith("illegal_move.pgn")
    with pytest.raises(marla.LanguageError) as caught:
        marla.Rulebook.parse("Castle.\nMove a pwan.")
    (problem,) = caught.value.problems
    assert (problem.line, problem.column) == (2, 8) and "pwan" in problem.message
