"""The annotated page as text."""

import html
import re

import pytest

from marla.coach.page.markup import parts_of
from marla.coach.phrasing import Passage

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1>"
GAMES = f"""[White "Pupil"]
[Black "{HOSTILE}"]
[Result "*"]

1. e4 {{{HOSTILE} [%clk 0:01:00]}} e5 2. Nf3 Nc6 3. Ng5 Qxg5 *

"""


@pytest.fixture
def page(run, folder):
    run("annotate", "-", "-o", "page.html", "--nodes", 300, "--player", "Pupil", typed=GAMES * 4)
    return folder / "page.html"


def test_the_page_needs_no_other_file_and_keeps_text_as_text(page):
    text = page.read_text()
    assert HOSTILE not in text
    assert html.escape(HOSTILE) in text
    assert "%clk" not in text
    assert re.findall(r'(?:src|href)="(?!#|data:)[^"]*"|url\(|@import', text) == []


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("9...O-O 10. e8=Q+ Kh7 11. Qe4 Kh7", [0, 1, 2, 3, 4]),
        ("11... Kh7", [4]),
        ("Qe4, which guards e8", [3]),
    ],
)
def test_each_written_move_is_found_in_its_line(text, steps):
    line = ["9... O-O", "10. e8=Q+", "10... Kh7", "11. Qe4", "11... Kh7"]
    parts = list(parts_of([Passage(text, "reply")], [], {"reply": line}))
    assert [part.step for part in parts if part.line] == steps
    assert "".join(part.text for part in parts) == text


def test_a_motif_is_found_by_its_whole_name_and_as_a_verb():
    text = "It forks them, and keeping the pinned man is a Back-rank mate (x.y)."
    parts = list(parts_of([Passage(text)], ["pin", "fork", "mate", "back-rank mate", "(x.y)"], {}))
    assert [part.text for part in parts if part.is_motif] == ["forks", "pinned", "Back-rank mate", "(x.y)"]
    assert "".join(part.text for part in parts) == text
