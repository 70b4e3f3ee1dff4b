"""teach, list, show and forget."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from marla import Rulebook
from marla.rulebook import locations
from tests.rulebook.helpers import FREE_FILE, ROOKS, signed, write

MARLA = [sys.executable, "-m", "marla"]
MINE = ("-r", "mine.maxims")
LAID_OUT = f"""\
# My rules.   Spaced  my  way.

{FREE_FILE}
  Seize: Move a rook   # not the queen
      to a free file.  # from Tuesday's lesson
Example: In "{ROOKS}", Seize advises Rc1.

Stay: Don't move your king.
# the end
"""


@pytest.fixture
def path():
    return write("mine.maxims", LAID_OUT)


def test_teach_starts_a_rulebook_with_terms_and_valuations_but_no_maxims(run):
    output = run("teach", *MINE, FREE_FILE.strip(), "Move a rook to a free file")
    book = Rulebook.load("mine.maxims")
    assert signed(book, ROOKS) == {"Move a rook to a free file.": {"Rc1", "Rd1"}}
    assert len(book.maxims) == 1 and book.valuations == Rulebook.standard().valuations
    assert output.count("Read as:") == 2 and "The master played" in output


def test_only_teach_starts_a_rulebook(run):
    for command in (["list"], ["check"], ["show", "Seize"], ["forget", "Seize"]):
        assert "no rulebook mine.maxims" in run(*command, *MINE, status=1)
    assert not Path("mine.maxims").exists()


def test_the_users_own_rulebook_is_the_default(run):
    run("teach", "My own: Advance the a-pawn.")
    assert locations.own_rulebook().read_text() == "Include the standard maxims.\nMy own: Advance the a-pawn.\n"
    assert Rulebook.load().maxims[-1].name == "My own"


def test_a_bad_sentence_among_good_ones_writes_nothing(run, path):
    output = run("teach", *MINE, "Castle.", "Move a knigth.", "Recapture.", "Move a teapot.", status=1)
    assert "sentence 2" in output and "knight" in output and "teapot" in output
    run("teach", "-r", "new.maxims", "Castle.", "Fly.", status=1)
    assert path.read_text() == LAID_OUT and os.listdir() == ["mine.maxims"]


@pytest.mark.parametrize("text", ["", "  ", "# only a comment", 'Example: In "8/8 w", Seize advises Rc1.'])
def test_what_cannot_be_taught(run, path, text):
    run("teach", *MINE, text, status=1)
    assert path.read_text() == LAID_OUT


def test_a_new_sentence_goes_at_the_end(run, path):
    write(path, LAID_OUT.rstrip())
    run("teach", *MINE, "Castle  # soon")
    assert path.read_text() == LAID_OUT + "Castle.  # soon\n"


def test_an_unfinished_last_sentence_does_not_swallow_a_new_one(run, path):
    write(path, "Move a rook")
    run("teach", *MINE, "Castle.")
    assert [maxim.note.paraphrase for maxim in Rulebook.load(path).maxims] == ["Move a rook.", "Castle."]


def test_teaching_a_name_again_replaces_it_in_place(run, path):
    assert "Replaced" in run("teach", *MINE, "stay: Never move your king.", "Free files are the c-file.")
    expected = LAID_OUT.replace("Stay: Don't", "stay: Never").replace(FREE_FILE, "Free files are the c-file.\n")
    assert path.read_text() == expected


def test_teaching_the_same_thing_again_does_not_double_it(run, path):
    for wording in ("Do not move your queen.", "Do not move your queen.", "Avoid moving your queen."):
        run("teach", *MINE, wording)
    assert path.read_text() == LAID_OUT + "Avoid moving your queen.\n"


def test_forget_takes_the_sentence_and_its_examples_and_keeps_every_comment(run, path):
    run("forget", *MINE, "seize")
    kept = "  # not the queen\n  # from Tuesday's lesson\n\nStay: Don't move your king.\n# the end\n"
    assert path.read_text() == f"# My rules.   Spaced  my  way.\n\n{FREE_FILE}\n{kept}"


def test_forget_refuses_an_unknown_name_and_a_term_in_use(run, path):
    assert 'did you mean "Seize"' in run("forget", *MINE, "Sieze", status=1)
    assert "Seize" in run("forget", *MINE, "free file", status=1)
    assert path.read_text() == LAID_OUT


def test_an_included_maxim_is_forgotten_by_a_sentence_until_it_is_taught_again(run, path):
    top = write("top.maxims", 'Include "mine.maxims".\n')
    run("forget", "-r", "top.maxims", "Stay")
    assert top.read_text() == 'Include "mine.maxims".\nForget Stay.\n'
    run("teach", "-r", "top.maxims", "Stay: Castle.")
    assert top.read_text() == 'Include "mine.maxims".\nStay: Castle.\n'
    assert path.read_text() == LAID_OUT


def test_forgetting_ones_own_sense_of_a_term_brings_the_included_one_back(run, path):
    top = write("top.maxims", 'Include "mine.maxims".\nA free file is the b-file.\n')
    assert "stands again" in run("forget", "-r", "top.maxims", "free file")
    assert top.read_text() == 'Include "mine.maxims".\n'


def test_a_term_and_a_valuation_of_one_name(run, path):
    write(path, "Steed: A knight is worth 3 pawns.\n")
    top = write("top.maxims", 'Include "mine.maxims".\nA steed is a knight.\nA knight is worth 4 pawns.\n')
    shown = run("show", "-r", "top.maxims", "steed")
    assert "A steed is a knight." in shown and "middlegame: 4.00" in shown
    run("forget", "-r", "top.maxims", "steed")
    assert top.read_text() == 'Include "mine.maxims".\nA knight is worth 4 pawns.\n'


def test_words_out_of_quotes_are_one_sentence(run, path):
    run("teach", *MINE, "Castle", "kingside")
    run("teach", *MINE, "Recapture.", "Promote")
    assert path.read_text() == LAID_OUT + "Castle kingside.\nRecapture.\nPromote.\n"


def test_a_weights_file_is_not_taken_for_a_rulebook(run, path):
    assert "mine.maxims" in run("teach", "-r", "mine.weights", "Castle.", status=1)
    assert os.listdir() == ["mine.maxims"]


def test_a_nameless_maxim_is_forgotten_by_its_words(run, path):
    run("teach", *MINE, "Advance the a-pawn.")
    run("forget", *MINE, "advance the a-pawn")
    assert path.read_text() == LAID_OUT


def test_shipped_files_are_never_written_to(run):
    thesis = locations.shipped_path("thesis")
    before = thesis.read_bytes()
    Path("link.maxims").symlink_to(thesis)
    for name in ("thesis", str(thesis), "link.maxims"):
        assert "-o" in run("teach", "-r", name, "Castle.", status=1)
        assert "-o" in run("forget", "-r", name, "Pile on", status=1)
    run("teach", "-r", "thesis", "-o", "new.maxims", "Castle.")
    assert len(Rulebook.load("new.maxims").maxims) == len(Rulebook.load("thesis").maxims) + 1
    assert thesis.read_bytes() == before


def test_an_output_never_replaces_another_rulebook(run, path):
    run("teach", "-r", "thesis", "-o", "mine.maxims", "Castle.", status=1)
    run("teach", *MINE, "-o", "mine.maxims", "Castle.", status=1)
    assert path.read_text() == LAID_OUT


def test_sentences_from_standard_input_are_taught_whole_or_not_at_all(run, path):
    run("teach", *MINE, typed="Castle.\nFly.\n", status=1)
    run("teach", *MINE, "-", typed="Castle.\nIf you are in check,\n  move your king.\n")
    assert path.read_text() == LAID_OUT + "Castle.\nIf you are in check,\n  move your king.\n"


def test_a_maxim_that_fires_in_no_game_is_said_to(run, path):
    assert "fires in none" in run("teach", *MINE, "If you have six knights, advance a pawn.")


def test_list_and_show(run, path):
    listed = run("list", *MINE)
    assert "1.50  Seize: Move a rook to a free file." in listed and FREE_FILE in listed
    assert "Seize" not in run("list", *MINE, "king")
    report = json.loads(run("list", *MINE, "--json"))
    assert [maxim["name"] for maxim in report["maxims"]] == ["Seize", "Stay"]
    assert "Used by: Seize" in run("show", *MINE, "free", "files")
    shown = json.loads(run("show", *MINE, "seize", "--json"))
    assert (shown["line"], shown["uses"], shown["weights"]) == (5, ["free file"], {"advice 1": 1.5})


def test_show_draws_weights_as_boards_and_tables(run, path):
    run("teach", *MINE, "Out: Move, depending on the square it lands on and the kind of man that moves.")
    run("teach", *MINE, "Run: A pawn is an asset, depending on its rank.")
    parts = ['"Out" advice 1, to b7, knight moves = 7', '"Run" endgame, rank 2 = 3']
    write("mine.weights", "\n".join(["# MARLA weights, format 1", *parts, "end"]))
    board = run("show", *MINE, "Out").partition("knight moves, by the square it lands on")[2].splitlines()
    assert board[2].split() == ["7", "1.50", "7.00#", *["1.50"] * 6]
    table = run("show", *MINE, "Run").partition("endgame:")[2].split()
    assert table == ["rank", *"234567", "3.00", *["0.20"] * 5]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_rulebook_from_notepad_or_word_is_the_same_and_stays_as_it_was_saved(run, path, encoding):
    clean = signed(Rulebook.load(path), ROOKS)
    text = LAID_OUT.replace("'", "’").replace('In "', "In “").replace('",', "”,").replace("a free", "a\xa0free")
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert signed(Rulebook.load(path), ROOKS) == clean
    run("check", *MINE)
    run("teach", *MINE, "Café: Castle.")
    assert path.read_bytes() == (text + "Café: Castle.\n").replace("\n", "\r\n").encode(encoding)


def test_a_name_that_the_files_encoding_lacks_is_not_lost(run, path):
    path.write_bytes("Café: Castle.\n".encode("cp1252"))
    run("teach", *MINE, "Ладья: Move a rook.")
    assert [maxim.name for maxim in Rulebook.load(path).maxims] == ["Café", "Ладья"]


def test_markup_and_escape_codes_in_a_name_stay_text(run, path):
    name = "<script> [bold] } \x1b[2J"
    outputs = [run("teach", *MINE, f"{name}: Castle."), run("list", *MINE), run("show", *MINE, name)]
    outputs.append(run("forget", *MINE, name))
    assert all("<script> [bold] } \\x1b[2J" in output and "\x1b" not in output for output in outputs)


def test_links_and_permissions_survive(run, path):
    path.chmod(0o640)
    Path("link.maxims").symlink_to(path)
    run("teach", "-r", "link.maxims", "Castle.")
    assert path.read_text() == LAID_OUT + "Castle.\n" and path.stat().st_mode & 0o777 == 0o640


def test_teachers_at_once_lose_no_sentence(path):
    sentences = [f"Pawn {file}: Advance the {file}-pawn." for file in "abcd"]
    teachers = [
        subprocess.Popen([*MARLA, "teach", *MINE, "--json", text], stdout=subprocess.DEVNULL) for text in sentences
    ]
    assert [teacher.wait() for teacher in teachers] == [0] * 4
    assert sorted(path.read_text().removeprefix(LAID_OUT).splitlines()) == sentences


def teach_after(preparation):
    script = f"import os, resource, signal; from marla.cli.main import main; {preparation}; main()"
    return subprocess.run([sys.executable, "-c", script, "teach", *MINE, "Castle."], capture_output=True, text=True)


def test_a_full_disk_leaves_the_old_rulebook(path):
    result = teach_after(f"resource.setrlimit(resource.RLIMIT_FSIZE, ({len(LAID_OUT)},) * 2)")
    assert result.returncode == 1 and "Cannot write mine.maxims" in result.stderr
    assert path.read_text() == LAID_OUT and os.listdir() == ["mine.maxims"]


def test_a_teacher_killed_while_writing_leaves_the_old_rulebook_and_no_lock(run, path):
    killing = "lambda old, new: os.kill(os.getpid(), 9) if new.endswith('mine.maxims') else os.replace(old, new)"
    assert teach_after(f"os.rename = {killing}").returncode == -9
    assert path.read_text() == LAID_OUT
    run("teach", *MINE, "Castle.")
    assert path.read_text() == LAID_OUT + "Castle.\n"


def test_a_home_that_cannot_be_written_stops_only_what_writes_there(run, path, monkeypatch):
    # Nobody, not even root, can make a folder inside a file.
    for variable in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(path.resolve() / "home"))
    assert "passed pawn" in run("list", "passed pawn")
    run("check", *MINE)
    run("teach", *MINE, "Castle.")
    assert "Cannot create" in run("teach", "Castle.", status=1)


def test_a_closed_pipe_makes_no_noise(path):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*MARLA, "list", *MINE], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert result.stderr == b""
