"""The annotated page, used in Chromium as a pupil would use it."""

import shutil
from pathlib import Path

import chess
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect, sync_playwright

from marla.cli.main import marla

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = [pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium"), pytest.mark.xdist_group("browser")]

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1>"
OPERA = """1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5
10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8#"""
# 1. Kf1 allows a fork. In the other, the queen should have taken the rook: the better move is with the same man.
FORK = '[FEN "8/5pk1/6pp/8/2n5/1R6/4KPPP/8 w - - 0 1"]\n\n1. Kf1 Nd2+ 2. Ke2 Nxb3'
SAME_MAN = '[FEN "6k1/5pp1/7p/r7/8/8/3Q1PPP/6K1 w - - 0 1"]\n\n1. Qe1 Kh7'
HUNG_KNIGHT = "\n1. e4 e5 2. Nf3 Nc6 3. Ng5 Qxg5"
GAMES = [f'[Opening "Philidor <b>"]\n[ECO "C41"]\n\n{{{HOSTILE}}} {OPERA}', FORK, SAME_MAN, *[HUNG_KNIGHT] * 3]
LAPTOP, PHONE, PHONE_ON_ITS_SIDE = (1280, 650), (375, 553), (667, 375)
SHOWN = "article:not([hidden])"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    games = "".join(f'[White "Pupil"]\n[Black "{HOSTILE}"]\n{game} *\n\n' for game in GAMES)
    options = ["-r", Path(__file__).with_name("primer.maxims"), "--nodes", 1500, "--jobs", 1, "--player", "Pupil"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(folder))
        arguments = map(str, ["annotate", "-", "-o", folder / "page.html", *options])
        result = CliRunner().invoke(marla, list(arguments), input=games, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return (folder / "page.html").as_uri()


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"]).new_page()
        page.set_default_timeout(15_000)
        yield page


@pytest.fixture
def visit(tab, address):
    """Opens the page afresh. No test may raise an error in it, load another file or run the games' text."""
    errors, requests = [], []
    listeners = {"pageerror": lambda error: errors.append(error), "request": lambda sent: requests.append(sent.url)}

    def opened(place, size=LAPTOP, media="screen"):
        tab.goto("about:blank")
        tab.set_viewport_size({"width": size[0], "height": size[1]})
        tab.emulate_media(media=media)
        tab.goto(f"{address}#{place}")
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield opened
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert errors == []
    assert {url.partition("#")[0] for url in requests} == {address}
    assert tab.evaluate("window.hacked") is None


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def ply(page):
    return int(page.locator(f"{SHOWN} .move[aria-current]").get_attribute("data-ply"))


def men(page):
    pairs = page.eval_on_selector_all("#board [data-square]", "all => all.map(m => [m.dataset.square, m.href.baseVal])")
    return dict(pairs)


def men_after(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for san in moves.split():
        board.push_san(san)
    return {
        chess.square_name(square): f"#{chess.COLOR_NAMES[man.color]}-{chess.piece_name(man.piece_type)}"
        for square, man in board.piece_map().items()
    }


def style(page, selector, name):
    return page.locator(selector).first.evaluate("(part, name) => getComputedStyle(part)[name]", name)


def is_in_sight(page, selector):
    box, size = page.locator(selector).bounding_box(), page.viewport_size
    return all(0 <= box[start] <= size[length] - box[length] for start, length in (("x", "width"), ("y", "height")))


def test_stepping_through_a_game(visit):
    page = visit("g1")
    assert HOSTILE in page.inner_text(f"{SHOWN} h1")
    press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert men(page) == men_after("e4 e5")
    page.click("#next-note")
    assert ply(page) == int(page.locator(f"{SHOWN} .note").first.get_attribute("data-ply"))
    page.click("#graph", position={"x": page.locator("#graph").bounding_box()["width"] - 2, "y": 20})
    assert ply(page) == 33


def test_the_opening_and_a_strong_move_are_shown(visit):
    page = visit("g1-31")
    assert page.inner_text("#g1 .opening") == "Philidor <b> (C41)"
    assert page.inner_text("#g1 .move[aria-current]") == "16. Qb8+!"
    assert page.locator("#board .played").count() == 0
    assert page.locator("#graph .strong").count() == page.locator("#g1 .move.strong").count()


def test_the_card_leads_to_its_positions(visit):
    page = visit("card")
    link = page.locator('#card a[href^="#g"]:has(.diagram:not(:empty))').first
    game, played = link.get_attribute("href").split("-")
    link.click()
    expect(page.locator(game)).to_be_visible()
    assert ply(page) == int(played)


def test_the_legend_has_the_boards_arrows_and_the_help_has_scores_and_keys(visit):
    page = visit("g2-1")
    assert is_in_sight(page, "#legend")
    for role in ("played", "better", "reply"):
        assert role in page.inner_text(f"#legend span:has(.{role})")
        assert style(page, f"#legend .{role}", "fill") == style(page, f"#board .{role}", "fill")
    expect(page.locator("#legend .crux")).to_be_visible()
    page.click("#show-help")
    expect(page.locator("#help")).to_be_visible()
    assert all(words in page.inner_text("#help") for words in ("in pawns", "blunder", "Home", "Esc"))
    press(page, "Escape")
    expect(page.locator("#help")).to_be_hidden()


def test_the_green_arrow_starts_on_a_man(visit):
    page = visit("g3-1")
    ghost = page.locator("#board .ghost")
    assert ghost.get_attribute("href") == "#white-queen"
    x, y = (int(ghost.get_attribute(axis)) + 22.5 for axis in "xy")
    assert page.get_attribute("#board .better", "transform").startswith(f"translate({x} {y})")


def test_a_click_on_a_lines_last_move_goes_there_and_names_and_marks_it(visit):
    page = visit("g2")
    moves = page.locator(f'{SHOWN} .note[data-ply="1"] .line[data-line="reply"]')
    written = [text.split(".")[-1].strip() for text in moves.all_inner_texts()]
    assert len(written) > 1
    moves.last.click()
    assert men(page) == men_after(" ".join(["Kf1", *written]), FORK.split('"')[1])
    assert written[-1] in page.inner_text("#line-move")
    expect(moves.last).to_have_attribute("aria-current", "step")
    press(page, *["ArrowLeft"] * (len(written) - 1))
    assert "1... Nd2+" in page.inner_text("#line-move")
    assert page.locator(f"{SHOWN} .line[aria-current]").all_inner_texts() == [moves.first.inner_text()]
    page.click("#leave-line")
    assert men(page) == men_after("Kf1", FORK.split('"')[1])


def test_a_reload_keeps_the_move_the_flip_and_the_theme(visit):
    page = visit("g1")

    def seen():
        return ply(page), page.get_attribute('#board [data-square="a1"]', "x"), style(page, "body", "backgroundColor")

    press(page, "ArrowRight")
    first = seen()
    press(page, "ArrowRight", "f")
    page.click("#theme")
    changed = seen()
    assert all(old != new for old, new in zip(first, changed, strict=True))
    page.reload()
    assert seen() == changed


def test_home_brings_the_move_list_back(visit):
    page = visit("g1", (760, 490))
    press(page, "End")
    assert not is_in_sight(page, f"{SHOWN} h1")
    press(page, "Home")
    assert is_in_sight(page, f"{SHOWN} h1")


def test_space_goes_on_and_not_back_to_the_clicked_move(visit):
    page = visit("g1")
    page.click(f'{SHOWN} .move[data-ply="2"]')
    press(page, "ArrowRight", "ArrowRight", "Space")
    assert ply(page) == 5
    press(page, "Enter")
    assert ply(page) == 5


def test_the_chooser_keeps_the_focus(visit):
    page = visit("g1")
    page.focus("#chooser")
    for game in ("#g2", "#g3"):
        press(page, "ArrowDown")
        expect(page.locator(game)).to_be_visible()
    press(page, "ArrowRight")
    assert (page.input_value("#chooser"), ply(page)) == ("g3", 1)


def test_after_esc_the_arrows_leave_the_chooser_alone(visit):
    page = visit("g2")
    page.click("#chooser")
    press(page, "Escape", "ArrowDown", "ArrowRight")
    assert (page.input_value("#chooser"), ply(page)) == ("g2", 1)


@pytest.fixture
def printed(visit):
    page = visit("g1", (720, 1000), "print")
    assert page.pdf().startswith(b"%PDF")
    return page


def test_in_print_a_move_stays_with_its_diagram(printed):
    """Columns break as pages do, so the breaks are tried at many heights."""
    shifts = printed.evaluate("""() => {
      const shifts = [];
      for (let height = 340; height < 700; height += 10) {
        for (const moves of document.querySelectorAll(".moves")) {
          moves.style = `height: ${height}px; column-fill: auto`;
          for (const diagram of moves.querySelectorAll(".diagram:not(:empty)")) {
            const move = moves.querySelector(`.move[data-ply="${diagram.dataset.ply}"]`).getBoundingClientRect();
            const { left, top } = diagram.getBoundingClientRect();
            shifts.push([left - move.left, top - move.bottom]);
          }
        }
      }
      return shifts;
    }""")
    assert shifts
    assert all(abs(across) < 30 and 0 <= down < 30 for across, down in shifts)


def test_in_print_the_games_have_numbers(printed):
    titles = printed.locator("article h1:visible").all_inner_texts()
    assert [title.partition(":")[0] for title in titles] == [f"Game {number + 1}" for number in range(len(GAMES))]


def test_in_print_the_arrows_differ_without_color(printed):
    greys = []
    for role in ("better", "reply", "played"):
        red, green, blue = map(int, style(printed, f"#g2 .diagram .{role}", "fill")[4:-1].split(","))
        greys.append(0.3 * red + 0.59 * green + 0.11 * blue)
    assert greys[0] + 60 < greys[1] < greys[2] - 60
    expect(printed.locator("#legend")).to_be_visible()


@pytest.mark.parametrize("size", [PHONE, PHONE_ON_ITS_SIDE])
def test_a_phone_shows_the_board_the_buttons_and_the_note_at_once(visit, size):
    page = visit("g2", size)
    for tapped in (f'{SHOWN} .move[data-ply="1"]', "#current .line >> nth=0"):
        page.click(tapped)
        assert [part for part in ("#board", "nav", "#current .note") if not is_in_sight(page, part)] == []
    assert page.locator("#board").bounding_box()["width"] > 280
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
