import io

import chess.pgn

from marla.coach.pgn_writing import Remark, game_as_pgn
from marla.games.pgn.files import read_pieces

GAME = """[Event "The \\"Open\\""]
[White "A"]
[Custom "kept"]
[Result "1-0"]

{Before.} 1. e4! {Best by test.} (1. d4 d5 {solid} (1... Nf6)) 1... e5 $13 ; to the line's end
2. Nf3 += Nc6 {[%clk 0:09:58]} 1-0
"""
REMARKS = {1: Remark("First."), 3: Remark("Third.", "?", ["Nc3", "Nf6"])}


def rewritten(text, remarks):
    (game,) = read_pieces("test", [text])
    return game_as_pgn(game, remarks, annotating=True)


def parsed(text):
    game = chess.pgn.read_game(io.StringIO(text))
    assert not game.errors
    return game


def test_the_users_tags_comments_and_variations_are_kept():
    game = parsed(rewritten(GAME, REMARKS))
    first, second, third, fourth = game.mainline()
    assert (game.headers["Custom"], game.comments) == ("kept", ["Before."])
    assert (first.nags, first.comments) == ({1}, ["Best by test.", "MARLA: First."])
    assert [reply.san() for reply in game.variations[1].variations] == ["d5", "Nf6"]
    assert (second.nags, second.comments) == ({13}, ["to the line's end"])
    assert (third.nags, fourth.clock()) == ({2, 14}, 598)
    assert [node.san() for node in (second.variations[1], second.variations[1].next())] == ["Nc3", "Nf6"]


def test_the_users_own_mark_stands():
    assert parsed(rewritten(GAME, {1: Remark("No.", "??")})).next().nags == {1}


def test_annotating_again_replaces_marlas_notes():
    once = rewritten(GAME, REMARKS)
    assert rewritten(once, REMARKS) == once
    assert rewritten(once, {}) == rewritten(GAME, {})


def test_braces_and_escape_codes_stay_text():
    remark = Remark("a } 2. Qh5 { b \x1b[31m " + "%percent [bracket " * 12)
    text = rewritten(GAME.replace('"A"', '"\x1b[2J<script>"'), {1: remark})
    assert "\x1b" not in text
    assert not any(line.startswith(("%", "[b")) for line in text.splitlines())
    assert [node.san() for node in parsed(text).mainline()] == ["e4", "e5", "Nf3", "Nc6"]


def test_a_game_from_a_position_keeps_its_numbers():
    text = rewritten('[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 40"]\n\n40... Kd7 41. e4 *\n', {1: Remark("x", "?", ["Ke7"])})
    assert "40... Kd7 $2 {MARLA: ? x} ({MARLA: better is} 40... Ke7) 41. e4 *" in text
    assert parsed(text).end().board().fullmove_number == 41
