import os
import sys
from pathlib import Path

import pexpect

from tests.rulebook.helpers import FREE_FILE, ROOKS, write

TEACH = ("teach", "-r", "mine.maxims")


def test_the_board_lights_up_phrases_strategies_and_maxims(run):
    path = write("mine.maxims", FREE_FILE)
    lines = [f"position {ROOKS}", "an enemy rook", "you have two rooks", "try move a rook to a free file"]
    lines += ["try Never move your king.", "moves h3", "you have two rooks?", "back", "help"]
    output = run(*TEACH, typed="\n".join(lines))
    for expected in ("8 [r]", "For White: a8.", "Yes, that holds for White", "For White: Rc1, Rd1.", "(.)"):
        assert expected in output
    assert "warns against Kd1" in output and "does not hold for Black" in output
    assert path.read_text() == FREE_FILE and "\x1b" not in output


def test_undo_takes_changes_back_one_by_one(run):
    path = write("mine.maxims", "# mine\nGo: Castle.\n")
    run(*TEACH, typed="Stay: Don't move your king\nGo: Recapture.\nforget Stay\nundo\nundo\n")
    assert path.read_text() == "# mine\nGo: Castle.\nStay: Don't move your king.\n"


def test_an_example_with_no_position_is_about_the_board(run):
    path = write("mine.maxims", "Shelter: Castle.\n")
    output = run(*TEACH, typed=f"position {ROOKS}\nExample: Shelter advises O-O\ncheck\nwhy\nCheck.\n")
    assert "0 mistakes in 1 example" in output and "Shelter +1.50" in output
    assert path.read_text() == f'Shelter: Castle.\nExample: In "{ROOKS}", Shelter advises O-O.\nCheck.\n'


def test_a_mistake_does_not_end_the_dialogue(run):
    path = write("mine.maxims", "")
    output = run(*TEACH, typed="undo\nMove a knigth.\nposition 8/8/8 w\nmoves e5\nshow zebra\nCastle.\n", status=1)
    assert "nothing to undo" in output and "knight" in output and "5 lines" in output
    assert path.read_text() == "Castle.\n"


def test_in_a_terminal_with_completion_history_and_color():
    path = write("mine.maxims", FREE_FILE)
    environment = os.environ | {"TERM": "xterm", "LANG": "C.UTF-8", "LC_ALL": "", "NO_COLOR": ""}

    def converse(*exchanges):
        terminal = pexpect.spawn(sys.executable, ["-m", "marla", *TEACH], env=environment, encoding="utf-8", timeout=60)
        for keys, answer in exchanges:
            terminal.expect_exact("teach>")
            terminal.send(keys)
            terminal.expect_exact(answer)
        terminal.expect_exact("teach>")
        terminal.sendeof()
        terminal.expect(pexpect.EOF)
        terminal.close()
        assert terminal.exitstatus == 0

    converse(
        ("Half a thou\x03", "Ctrl-D to leave"),
        ("Seize: Move a roo\t to a free file\r", "\x1b[48;5;"),
        ("undo\r", "Took back: Seize: Move a rook to a free file."),
    )
    assert path.read_text() == FREE_FILE
    converse(("\x12Seize\r\r", 'Learned the maxim "Seize"'))
    assert path.read_text() == f"{FREE_FILE}Seize: Move a rook to a free file.\n"
    assert "Seize" in Path("data/marla/teaching-history").read_text()
