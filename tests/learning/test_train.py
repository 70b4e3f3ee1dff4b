import pytest
from click.testing import CliRunner

import marla
from marla.cli.main import marla as program
from marla.learning import training

TEACHER = """
Take: Capture a man at a profit.
Gift: Always move a piece at a loss.
Rare: If you have three queens, give check.
"""


def weight(path, name):
    book = marla.Rulebook.load(path)
    return book.weights.of(book.contents.find(name))[0]


def test_training_corrects_a_teacher(run, pgn, rulebook):
    path = rulebook(TEACHER)
    report = run("train", pgn(100), "-r", path, "--json")
    assert (report["games"], report["skipped"]) == (100, 0)
    assert report["positions"] == run("score", pgn(100), "-r", path, "--json")["positions"]
    assert report["loss_after"] < report["loss_before"]
    assert weight(path, "Gift") < 0.05 < 2 < weight(path, "Take")
    assert report["contradicted"] == ["Gift: Always move a piece at a loss."]
    assert report["never_fired"] == ["Rare: If you have three queens, give check."]
    assert {shift["name"] for shift in report["moved"]} == {"Take", "Gift"}
    assert "Rare" not in path.with_suffix(".weights").read_text()


def test_the_report_in_words(run, pgn, rulebook):
    path = rulebook(TEACHER)
    said = run("train", pgn(30), "-r", path, "--dry-run", "--gains")
    for words in ("held out", "Moved most", "The masters contradict", "Never fired", "gain", "Nothing was written"):
        assert words in said
    assert not path.with_suffix(".weights").exists()


def test_training_again_on_the_same_games_changes_nothing(run, pgn, rulebook):
    path = rulebook(TEACHER)
    run("train", pgn(100), "-r", path)
    first = path.with_suffix(".weights").read_text()
    assert "stay as they were" in run("train", pgn(100), "-r", path)
    assert path.with_suffix(".weights").read_text() == first


def test_included_weights_are_freed_only_by_all(run, pgn, rulebook):
    base, top = rulebook(TEACHER, "base"), rulebook('Include "base.maxims". Back: Recapture.')
    run("train", pgn(40), "-r", top)
    assert weight(top, "Gift") == 4
    run("train", pgn(40), "-r", top, "--all")
    assert weight(top, "Gift") < 0.05
    assert not base.with_suffix(".weights").exists()


def test_twenty_games_do_not_spoil_the_standard_rulebook(run, pgn, tmp_path):
    output, test = tmp_path / "new.maxims", pgn(60, first=100)
    run("train", pgn(20), "-r", "standard", "--all", "-o", output)
    old, new = (run("score", test, "-r", book, "--json") for book in ("standard", output))
    assert new["loss"] < old["loss"] + 0.005


def test_a_shipped_rulebook_is_never_written(run, pgn):
    assert "-o" in run("train", pgn(20), "-r", "thesis", status=1)


def test_a_player_is_described(run, rulebook, tmp_path):
    base, path = rulebook("Knights: Move a knight. Take: Capture a man at a profit."), tmp_path / "hopper.pgn"
    base.with_suffix(".weights").write_text('# MARLA weights, format 1\n"Knights" advice 1 = 0.2\nend\n')
    hops = "1. Nf3 a6 2. Ng1 a5 3. Nc3 b6 4. Nb1 b5 5. Nh3 c6 6. Ng1 c5 7. Nf3 d6 8. Ng1 d5 9. Nh3 e6 10. Ng1 e5 *"
    path.write_text(f'[White "Höpper, Anna"]\n[Black "Hopperton, B"]\n\n{hops}\n\n' * 200)
    report = run("train", path, "-r", base, "--player", "anna hopper", "-o", tmp_path / "anna.maxims", "--json")
    assert (report["players"], report["positions"]) == ({"Höpper, Anna": 200}, 1000)
    assert report["differences"][0].startswith('Anna Hopper follows "Knights: Move a knight." more often than the')
    assert weight(tmp_path / "anna.maxims", "Knights") > weight(base, "Knights") == 0.2


def test_valuations_are_fitted_and_maxims_left_alone(run, pgn, rulebook):
    path = rulebook("Take: Capture. Pawn: A pawn is worth 4 pawns.")
    run("train", pgn(200), "-r", path, "--valuations")
    assert weight(path, "Pawn") < 2
    assert "Take" not in path.with_suffix(".weights").read_text()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "No game"),
        ("1. e4 e5 1-0", [], "long enough"),
        (1, [], "two or more"),
        (20, ["--min-elo", "3500"], "rated 3500"),
        (20, ["--player", "Zzyzx"], "The nearest names are"),
        (20, ["--player", " "], "not the name"),
        (20, ["--valuations"], "no valuations"),
    ],
)
def test_bad_input_leaves_the_weights(run, pgn, rulebook, tmp_path, text, options, message):
    path, source = rulebook(TEACHER), pgn(text) if isinstance(text, int) else tmp_path / "bad.pgn"
    if isinstance(text, str):
        source.write_text(text)
    old = '# MARLA weights, format 1\n"Take" advice 1 = 1\nend\n'
    path.with_suffix(".weights").write_text(old)
    assert message in run("train", source, "-r", path, *options, status=1)
    assert path.with_suffix(".weights").read_text() == old


def test_results_are_needed_for_valuations(run, games, rulebook, tmp_path):
    path = tmp_path / "forfeits.pgn"
    path.write_text("\n\n".join(f'[Termination "Time forfeit"]\n{game.text}' for game in games[:5]))
    assert "reached on the board" in run("train", path, "-r", rulebook("A pawn is an asset."), "--valuations", status=1)


def test_ctrl_c_writes_nothing(pgn, rulebook, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(training.Rounds, "_minimize", interrupt)
    path = rulebook(TEACHER)
    result = CliRunner().invoke(program, ["train", str(pgn(20)), "-r", str(path)])
    assert result.exit_code != 0
    assert isinstance(result.exception, SystemExit)
    assert not path.with_suffix(".weights").exists()
