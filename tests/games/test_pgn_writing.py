import io
import random

import chess.pgn
import pytest

from marla.games.pgn.files import read_pieces
from marla.games.pgn.writing import Remark, game_as_pgn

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


def movetext(text):
    return " ".join(rewritten(f'[Event "?"]\n\n{text} *\n', {}).partition("\n\n")[2].split()[:-1])


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("2. Sf3 (2. Lc4 Sf6)", "2. Nf3 (2. Bc4 Nf6)"),
        ("2. d4 (2. Lc4 Sf6)", "2. d4 (2. Bc4 Nf6)"),
        ("2. Nf3 (2.♗c4!? ♞f6+= (2...♞c6 +−) 3.d3±)", "2. Nf3 (2. Bc4 $5 2... Nf6 $14 (2... Nc6 $18) 3. d3 $16)"),
        ("2. Cf3 Cc6 3. Fc4 (3. Re2)", "2. Nf3 Nc6 3. Bc4 (3. Ke2)"),
        ("2. Nf3 (2. Re2)", "2. Nf3 {(2. Re2)}"),
        ("2. d4 (2. Pf3)", "2. d4 {(2. Pf3)}"),
        ("2. Nf3 (2. Крe2 Кf6)", "2. Nf3 (2. Ke2 Nf6)"),
        ("2. Nf3 (2. f2-f4 ef 3. g4 fxg3 e.p. 1-0)", "2. Nf3 (2. f4 exf4 3. g4 fxg3 {1-0})"),
        ("2. Nf3 (2. Bc4 Z0 3. Qh5 ; so\n)", "2. Nf3 (2. Bc4 -- 3. Qh5 {so})"),
        ("2. Sf3 (2. Lc4 Sf6 3. Sf6 {a} (3. d3))", "2. Nf3 (2. Bc4 Nf6 {3. Sf6 a (3. d3)})"),
        ("2. Sf3 (2. Lc4 Sf6 4. d3)", "2. Nf3 (2. Bc4 Nf6 {4. d3})"),
        ("2. Sf3 (2. Lc4 mit Vorteil)", "2. Nf3 (2. Bc4 {mit Vorteil})"),
        ("2. Nf3 (better is d4) (15)", "2. Nf3 {(better is d4)} {(15)}"),
        ("2. Nf3 (2. d4 [%eval 0.1] resigns)", "2. Nf3 (2. d4 {[%eval 0.1]} {resigns})"),
    ],
)
def test_variations_are_written_in_standard_pgn(written, standard):
    assert movetext(f"1. e4 e5 {written}") == movetext(f"1. e4 e5 {standard}") == f"1. e4 e5 {standard}"


@pytest.mark.parametrize("letters", ["KQRBN", "KDTLS", "RDTFC", "♔♕♖♗♘"])
def test_a_tree_of_variations_is_the_same_tree_to_python_chess(letters):
    chance, game = random.Random(letters), chess.pgn.Game()
    nodes = [game]
    for _ in range(250):
        node = chance.choice(nodes[-3:])
        if moves := [move for move in node.board().legal_moves if not node.has_variation(move)]:
            nodes.append(node.add_variation(chance.choice(moves)))
    english = game.accept(chess.pgn.StringExporter(headers=False))
    text = rewritten('[Event "?"]\n\n' + english.translate(str.maketrans("KQRBN", letters)), {})
    assert parsed(text).accept(chess.pgn.StringExporter(headers=False)) == english
    assert max(map(len, text.splitlines())) < 80


def test_lines_are_under_80_columns_and_no_command_is_broken():
    arrows = f"[%cal {','.join(['Ge2e4'] * 9)}]"
    words = f"[%eval 0.31] {arrows} {arrows} [%csl Rd4] " + "so 100 % [true] " * 20
    remarks = {1: Remark(words), 2: Remark(words, "?", ["c5", "Nf3"])}
    text = rewritten(f"1. e4 {{{words}}} (; }} {words}\n1. d4 {{{words}}}) e5 ; {words}\n2. d4 *", remarks)
    lines = text.partition("\n\n")[2].splitlines()
    assert max(map(len, lines)) < 80
    assert not any(line.startswith(("%", "[")) for line in lines)
    assert (text.count(arrows), text.count("[%eval 0.31]"), text.count("true")) == (12, 6, 120)
    assert [node.san() for node in parsed(text).variations] == ["e4", "d4"]
    assert rewritten(text, remarks) == text


def test_any_depth_of_variations():
    assert movetext("1. e4 " + "(1. d4 " * 3000 + ")" * 3000).count("(1. d4") == 3000


def test_a_name_cannot_turn_the_text_round():
    assert "\u202e" not in rewritten(GAME.replace('"A"', '"A\u202e"'), {})
