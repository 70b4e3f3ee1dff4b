"""The annotated page, in a real browser."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from marla.coach import report_card

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1>"
GAMES = f"""[White "Pupil"]
[Black "{HOSTILE}"]
[Result "*"]

1. e4 {{{HOSTILE} [%clk 0:01:00]}} e5 2. Nf3 Nc6 3. Ng5 Qxg5 *

"""


@pytest.fixture
def page(run, folder, monkeypatch):
    monkeypatch.setattr(report_card, "MASTER_GAMES", 1)
    monkeypatch.setattr(report_card, "MASTER_NODES", 300)
    run("annotate", "-", "-o", "page.html", "--nodes", 300, "--player", "Pupil", typed=GAMES * 4)
    return folder / "page.html"


def test_the_page_needs_no_other_file_and_keeps_text_as_text(page):
    text = page.read_text()
    assert HOSTILE not in text
    assert html.escape(HOSTILE) in text
    assert "%clk" not in text
    assert re.findall(r'(?:src|href)="(?!#|data:)[^"]*"|url\(|@import', text) == []


@pytest.mark.skipif(BROWSER is None, reason="there is no Chromium")
def test_the_page_in_a_browser(page, folder):
    driver = Path(__file__).with_name("page_driver.js").read_text()
    text = page.read_text().replace("<head>", "<head><script>errors=[];onerror=(text)=>errors.push(text)</script>")
    page.write_text(text.replace("</body>", f"<script>{driver}</script></body>"))
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-first-run"]
    options += [f"--user-data-dir={folder / 'browser'}", "--window-size=1200,800", "--virtual-time-budget=5000"]
    done = subprocess.run([BROWSER, *options, "--dump-dom", page.as_uri()], capture_output=True, text=True, check=True)
    assert json.loads(html.unescape(re.search(r'<pre id="seen">(.*?)</pre>', done.stdout)[1])) == {
        "errors": [],
        "hacked": False,
        "diagrams on the card": 3,
        "an example opens": "3. Ng5??",
        "arrows": ["arrow played", "arrow better", "arrow reply"],
        "g5 after the blunder": "#white-knight",
        "g5 after the right arrow key": "#black-queen",
        "men at the start": 32,
        "a click on a move": "e5",
        "the next note": "3. Ng5??",
        "g5 in the refutation": "#black-queen",
        "g5 back in the game": "#white-knight",
        "a click on the graph": "Qxg5",
        "flipping moves a1": True,
        "the theme changes the paper": True,
        "diagrams for print": 4,
        "too wide for a phone": False,
    }
