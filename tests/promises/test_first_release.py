"""The first release wrote release1/. Its files are opened with today's rulebooks, and with a far-changed set."""

import json
import shutil
import warnings
from pathlib import Path

import chess
import pytest
from click.testing import CliRunner

from marla import LanguageError, Rulebook, read_games
from marla.cli.main import marla
from marla.language.syntax.sentences import term_key
from marla.resources import shipped
from marla.rulebook import locations
from marla.rulebook.editing import Destination, save_weights
from marla.rulebook.weights import RetrainWarning, tell_to_retrain

STORED = Path(__file__).with_name("release1")
LATER_STANDARD = """Include "former-terms.maxims".
You have the initiative when you can give check.
An isolated central pawn is a pawn on the rim.
An outside knight is a knight on the rim.
To hedgehog, castle.
To hibernate, hedgehog.
Winter: Hibernate.
Press on: If you have the initiative, give check.
Develop: Develop a knight, depending on the kind of man that moves.
Seize the open file: Move a rook to an open file.
Connect the rooks: Connect the rooks, because they guard each other.
"""

pytestmark = pytest.mark.filterwarnings("ignore::marla.rulebook.weights.RetrainWarning")


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture(scope="module")
def later_folder(tmp_path_factory):
    ignored = shutil.ignore_patterns("prebuilt", "standard.*", "tal.*", "petrosian.*")
    folder = shutil.copytree(shipped("maxims"), tmp_path_factory.mktemp("later") / "maxims", ignore=ignored)
    (folder / "standard.maxims").write_text(LATER_STANDARD)
    (folder / "tal.maxims").write_text("Include the standard maxims.\n")
    return folder


@pytest.fixture
def later(later_folder, monkeypatch):
    monkeypatch.setattr(locations, "shipped", lambda _: later_folder)
    locations.shipped_folder.cache_clear()
    yield
    locations.shipped_folder.cache_clear()


@pytest.fixture(params=["today", "later"])
def either(request):
    if request.param == "later":
        request.getfixturevalue("later")


def run(*arguments, typed=None):
    """What it printed, and the warnings that it gave."""
    tell_to_retrain.cache_clear()
    with warnings.catch_warnings(record=True, action="always") as caught:
        result = CliRunner().invoke(marla, arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout, [warning.category for warning in caught if issubclass(warning.category, UserWarning)]


def weights(name, rulebook="club.maxims"):
    book = Rulebook.load(rulebook)
    return list(book.weights.of(book.contents.find(name)))


def test_the_users_own_sentences_mean_and_weigh_the_same(either):
    book = Rulebook.load("club.maxims")
    for fen, expected in json.loads(Path("answers.json").read_text()).items():
        said = {
            advice.move.uci(): {reason.maxim.name: reason.amount for reason in advice.reasons if reason.maxim.own}
            for advice in book.advise(chess.Board(fen))
        }
        assert {move: reasons for move, reasons in said.items() if reasons} == expected


def test_it_passes_check(either):
    report = json.loads(run("check", "-r", "club.maxims", "--json")[0])
    assert (report["mistakes"], report["unused_weights"]) == ([], [])
    assert not [warning for warning in report["warnings"] if warning["file"].endswith(".weights")]


def test_the_saved_game_resumes(either):
    (game,) = read_games("game.pgn")
    board = chess.Board()
    for move in game.moves:
        board.push(move)
    assert board.move_stack and board.fen() in run("play", "--resume", "game.pgn", typed="fen\n")[0]


def test_every_term_keeps_its_name(either):
    names = Path("terms.txt").read_text().splitlines()
    assert {term_key(name) for name in names} <= {term_key(term.name) for term in Rulebook.standard().terms}


@pytest.mark.parametrize("command", [["check"], ["list", "--json"], ["teach", "Promote.", "--json"]])
def test_one_line_says_to_retrain(later, command):
    printed, warned = run(*command, "-r", "club.maxims")
    assert warned == [RetrainWarning] and "Retrain" not in printed
    assert Path("club.weights").read_bytes() == (STORED / "club.weights").read_bytes()


def test_old_weights_go_only_to_the_sentence_that_they_were_fitted_to(later):
    assert set(weights("Develop")) == set(weights("Seize the open file")) == {1.5}
    assert f'"Connect the rooks" advice 1 = {weights("Connect the rooks")[0]:g}\n' in Path("club.weights").read_text()


def test_retraining_keeps_the_retired_weights_and_ends_the_warning(later):
    retired = {line for line in Path("club.weights").read_text().splitlines() if line.startswith(('"Fuel', '"Leave'))}
    book = Rulebook.load("club.maxims")
    seize = [book.contents.find("Seize the open file")]
    save_weights(book.with_weights(seize, [0.7]), seize, Destination.choose(Path("club.maxims")))
    assert weights("Seize the open file") == [0.7] and set(weights("Develop")) == {1.5}
    assert run("check", "-r", "club.maxims")[1] == []
    assert retired and retired <= set(Path("club.weights").read_text().splitlines())


def test_any_maxim_of_the_release_may_be_forgotten_or_reweighed(later):
    record = json.loads((shipped("maxims") / "released.json").read_text())
    names = [name for book in ("standard", "tal") for name in record[book]["name"]]
    for sentence in ("Forget {}.", "{} starts at weight 2."):
        book = Rulebook.parse("\n".join(["Include the tal maxims.", *map(sentence.format, names)]))
        assert len(book.terms) == len(Rulebook.standard().terms)


def test_a_name_that_was_never_included_is_still_a_mistake(later):
    for text in ("Include the standard maxims. Forget Stonewal.", "Include the standard terms. Forget Castle long."):
        with pytest.raises(LanguageError, match="there is no maxim"):
            Rulebook.parse(text)


def test_shipped_sentences_that_need_a_word_that_the_user_has_taken_are_left_out(later):
    assert 'left out: "hibernate", "Winter"' in run("check", "-r", "club.maxims")[0]
    assert "Winter" not in [maxim.name for maxim in Rulebook.load("club.maxims").maxims]


def test_a_term_stays_the_users_when_it_is_included_first(later):
    Path("words.maxims").write_text("A hedgehog is a pawn on its second rank.")
    book = Rulebook.parse('Include "words.maxims". Include the standard maxims.')
    assert len(book.squares("a hedgehog", chess.Board())) == 16


def test_new_terms_serve_a_sentence_that_needs_them(later):
    text = "Include the standard maxims. A waif is an outside knight. Home: Move a waif. Back: Move an outside knight."
    best = Rulebook.parse(text).advise(chess.Board("4k3/8/8/8/N7/8/8/4K3 w - - 0 30"))[0]
    assert {"Home", "Back"} <= {reason.maxim.name for reason in best.reasons}
