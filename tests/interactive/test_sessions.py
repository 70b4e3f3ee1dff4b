"""A game and a teaching dialogue, driven with no terminal, as a browser would drive them."""

import dataclasses
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import pytest

from marla.errors import InputError
from marla.games.positions import read_position
from marla.interactive import events as e
from marla.interactive.autosave import Autosave
from marla.interactive.dialogue import Dialogue
from marla.interactive.game import Game
from marla.interactive.opponent import Opponent
from marla.interactive.play import GameSession
from marla.interactive.session import Search
from marla.rulebook.editing import Destination

PRIMER = Path(__file__).parents[1] / "coach" / "primer.maxims"


@pytest.fixture(autouse=True)
def rulebook(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    yield Path(shutil.copy(PRIMER, tmp_path))
    assert capfd.readouterr() == ("", "")


def new_game(rulebook, position=None, seconds=1.0, **settings):
    game = Game(read_position(position), **{"person": chess.WHITE, "level": 1} | settings)
    session = GameSession(game, Opponent(game, rulebook, seconds=seconds, trust=30, opening_book=False), Autosave(None))
    session.start()
    return session


def enter(session, line):
    events = session.handle(line)
    while search := session.search:
        events += session.resume(search, search.run())
    return events


def kinds(events):
    return [type(event) for event in events]


def test_a_move_returns_before_marla_replies(rulebook):
    session = new_game(rulebook)
    (played,) = session.handle("e4")
    assert played == e.MovePlayed(chess.Board(), chess.Move.from_uci("e2e4"), by_marla=False)
    assert kinds(session.handle("e5")) == [e.Refused] and len(session.game.board.move_stack) == 1
    position, reply = session.resume(session.search, session.search.run())
    assert reply.by_marla and reply.move in reply.board.legal_moves and session.search is None
    enter(session, "undo")
    assert position.board.move_stack == [played.move, reply.move]
    with pytest.raises(dataclasses.FrozenInstanceError):
        reply.move = None


def test_a_search_on_another_thread_can_be_stopped(rulebook):
    session = new_game(rulebook, seconds=1000, person=chess.BLACK, level=10)
    with ThreadPoolExecutor() as threads:
        running = threads.submit(session.search.run)
        session.stop_search()
        assert kinds(session.resume(session.search, running.result(60))) == [e.GamePosition, e.MovePlayed]


def test_leaving_while_marla_thinks_saves_the_game(rulebook):
    session = new_game(rulebook, seconds=1000, level=10)
    session.handle("e4")
    search = session.search
    (closed,) = session.close()
    assert session.resume(search, search.run()) == []
    assert "1. e4 *" in closed.path.read_text()
    assert Autosave.resuming(None, None)[0].sans() == ["e4"]


def test_an_abandoned_hint_is_ignored(rulebook):
    session = new_game(rulebook)
    assert session.handle("hint") == []
    search = session.search
    session.stop_search()
    assert session.resume(search, search.run()) == []
    assert kinds(enter(session, "hint")) == [e.Explained]


@pytest.mark.parametrize("answer", ["yes", "g4"])
def test_the_coach_warns_and_the_game_ends(rulebook, answer):
    session = new_game(rulebook, "1. f3 e5", coached=True, level=2)
    assert kinds(enter(session, "g4")) == [e.BlunderWarning]
    assert enter(session, answer)[-1] == e.GameOver("0-1", "Black wins by checkmate")
    assert session.is_finished and kinds(session.handle("undo")) == [e.Refused]


def test_the_dialogue_answers_teaches_and_undoes(rulebook):
    dialogue, before = Dialogue(Destination.choose(rulebook)), rulebook.read_text()
    assert dialogue.handle("an enemy rook")[0].squares == [chess.A8, chess.H8]
    assert dialogue.handle("you have two rooks?") == [e.ConditionTested(chess.WHITE, True)]
    assert kinds(dialogue.handle("Move a knigth.")) == [e.Refused]
    taught, verdicts = enter(dialogue, "Edge: Move a pawn to h3.")
    assert "Edge" in taught.change.text_after and verdicts.signs == {chess.Move.from_uci("h2h3"): {1}}
    assert dialogue.completions("show ed") == [("edge", 2)]
    assert kinds(enter(dialogue, "undo")) == [e.Undone] and rulebook.read_text() == before


def test_a_mistake_found_by_a_search_does_not_end_the_session(rulebook):
    def fail():
        raise InputError("No.")

    dialogue = Dialogue(Destination.choose(rulebook))
    dialogue.search = search = Search(fail, list)
    assert kinds(dialogue.resume(search, search.run())) == [e.Refused] and dialogue.search is None


@pytest.mark.parametrize("session", [GameSession, Dialogue])
def test_every_command_has_its_method(session):
    assert all(callable(getattr(session, f"_{name}")) for name in [*session.COMMANDS, *session.SYNONYMS.values()])


def test_no_terminal_library_is_imported():
    code = "import sys, marla.interactive.play, marla.interactive.dialogue; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"marla.cli", "click", "rich", "prompt_toolkit"} & set(modules)
