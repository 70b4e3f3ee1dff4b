"""Every way of writing a game either gives its moves or is skipped with the cause. None gives other moves."""

import random
import re

import chess
import pytest

from marla import read_games
from marla.games.pgn import Game, Skip
from marla.games.pgn.files import MAX_GAME_CHARACTERS, read_pieces

ITALIAN = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1"
MOVES = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O"
GAME = f'[Event "A"]\n[White "Müller"]\n[Result "1-0"]\n\n{MOVES} 1-0\n\n'
PROMOTING = "1. e4 Nf6 2. e5 d5 3. {} e6 4. dxc7 Be7 5. {} *"


def read(text):
    found = list(read_pieces("games.pgn", [text]))
    assert found == list(read_pieces("games.pgn", text)), "read a character at a time"
    return found


def summary(text):
    return [item.cause if isinstance(item, Skip) else " ".join(map(str, item.moves)) for item in read(text)]


def random_game(seed):
    chance, board = random.Random(seed), chess.Board()
    while not board.is_game_over() and board.ply() < 250:
        board.push(chance.choice(list(board.legal_moves)))
    return board.move_stack


def spell(moves, notation):
    board, words = chess.Board(), []
    for move in moves:
        words.append(f"{board.fullmove_number}." * board.turn + notation(board, move))
        board.push(move)
    return f'[Event "?"]\n\n{" ".join(words)} *\n'


def lettered(letters):
    return lambda board, move: board.san(move).translate(str.maketrans(dict(zip("KQRBN", letters, strict=True))))


NOTATIONS = {
    "short": chess.Board.san,
    "long": chess.Board.lan,
    "coordinates": lambda board, move: move.uci(),
    "capital coordinates": lambda board, move: move.uci().upper(),
    "king takes rook": lambda board, move: board.uci(move, chess960=True),
    "no signs": lambda board, move: re.sub("[x=+#-]", "", board.san(move)),
    "colons": lambda board, move: board.san(move).replace("x", ":"),
    "typeset": lambda board, move: board.lan(move).translate(str.maketrans("x-+", "×–†")),
    "P for pawns": lambda board, move: re.sub("^(?=[a-h])", "P", board.san(move)),
    "white figurines": lettered("♔♕♖♗♘"),
    "black figurines": lettered("♚♛♜♝♞"),
    "Russian": lettered(["Кр", *"ФЛСК"]),
    **{letters: lettered(letters) for letters in ["KDTLS", "KDTLP", "RDTFC", "RDTAC", "RDTBC", "KHWGS", "KVBFH"]},
}


@pytest.mark.parametrize("notation", NOTATIONS)
def test_notations(notation):
    for seed in range(4):
        moves = random_game(seed)
        (game,) = read_pieces("games.pgn", [spell(moves, NOTATIONS[notation])])
        assert isinstance(game, Game), game
        assert game.moves == moves


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_one_letter_case_is_read_unless_a_b_is_in_doubt(case):
    games = [random_game(seed) for seed in range(12)]
    found = [next(read_pieces("", [spell(moves, lambda board, move: case(board.san(move)))])) for moves in games]
    for moves, item in zip(games, found, strict=True):
        assert item.cause == "ambiguous move" if isinstance(item, Skip) else item.moves == moves
    assert sum(isinstance(item, Game) for item in found) >= 6


@pytest.mark.parametrize(
    "movetext",
    [
        "1.e4 e5 2.Nf3 Nc6 3.Bc4 Bc5 4.0-0",
        "e4 e5 Nf3 Nc6 Bc4 Bc5 o-o",
        "1 e4 e5 2 Nf3 Nc6 3 Bc4 Bc5 4 OO",
        "1) e4 e5 2) Nf3 Nc6 3) Bc4 Bc5 4) O-O",
        "1. e4 1... e5 2. Nf3 2. ... Nc6 3. Bc4 3…Bc5 4. O-O",
        "1. e4, e5\n2. Nf3, Nc6\n3. Bc4, Bc5\n4. O-O",
        "1.\xa0e4\te5 2.\u202fN\u200bf3 Nc6 3. Bc4 Bc5 4. O‑O",
        "1. e4!! e5?! 2. Nf3$1 Nc6 = 3. Bc4N Bc5∞ 4. O-O N +-",
        "1. e4 ; 1-0 {\ne5 2. Nf3{x}Nc6(2...d6 1-0)3. Bc4\n% 3... a6\nBc5 4. O-O",
        "1. e4 [%clk 0:01:00] e5 [#] 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O Black resigns.",
        '{Intro} 1. e4 {see\n[Event "B"]\nfor more} e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O',
        "> 1. e4 e5 2. Nf3 Nc6\n> 3. Bc4 Bc5 4. O-O",
        "1. e4 e5 2. Nf3 Nc6 8. Bc4 Bc5 4. O-O",
        "1. E4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O",
        "1. e4 e5 2. ¤f3 ¤c6 3. ¥c4 ¥c5 4. O-O",
        "1. e4+ e5 2. Nxf3 Nbc6 3. Bf1-c4 Bc5 4. e1-g1",
    ],
)
@pytest.mark.parametrize("tags", ["", '[Event "A"]\n\n'])
def test_movetext(tags, movetext):
    assert summary(f"{tags}{movetext} 1-0\n") == [ITALIAN]


@pytest.mark.parametrize("capture", ["exd6", "exd6ep", "exd6 e.p.", "exd6e.p.", "exd6 (ep)", "ed6", "ed", "e5:d6"])
@pytest.mark.parametrize("promotion", ["cxb8=N", "cxb8N", "cxb8(N)", "cxb8/N", "cxb8=n", "c7b8n", "cxb8=♘!"])
def test_loose_en_passant_and_promotion(capture, promotion):
    assert summary(PROMOTING.format(capture, promotion)) == ["e2e4 g8f6 e4e5 d7d5 e5d6 e7e6 d6c7 f8e7 c7b8n"]


@pytest.mark.parametrize(
    ("movetext", "cause"),
    [
        ("1. e4 e5 2. Ke3 1-0", "illegal move"),
        ("1. e4 e5 2. Re2 1-0", "illegal move"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. Kg1 1-0", "illegal move"),
        ("1. e4 e5 2. N f3 1-0", "unreadable move"),
        ("1. e4 e5 2. ♘ f3 1-0", "unreadable move"),
        ("1. e4 e5 2. 马f3 1-0", "unknown piece letters"),
        ("1. P-K4 P-K4 1-0", "unreadable move"),
        ("1. e4 e5 2. Pf3 Pc6 1-0", "unclear piece letters"),
        ("1. e4 e5 2. Se2 1-0", "unclear piece letters"),
        ("1. e4 e5 2. Nc3 Nc6 3. Ne2 1-0", "ambiguous move"),
        ("1. e4 e5 3. Bc4 Bc5 4. Nf3 Nc6 1-0", "moves missing"),
        ("1. e4 e5 2. d4 b6 4. Be3 1-0", "moves missing"),
        ("1. e4 e5 3. d4 b6 5. Be3 d6 1-0", "moves missing"),
        ("1. e4 e5 3. Nxe5 Nxe5 4. d4 1-0", "moves missing"),
        ("1. e4 e5 2. Nf3 3. d5 1-0", "moves missing"),
        ("1. e4 e5 2. Ke3 d6 4. d4 1-0", "illegal move"),
        ("1. e4 e5 1-0 2. Nf3 Nc6 1-0", "misplaced result"),
        ("1. e4 (1. d4 e5 1-0", "unclosed variation"),
        ("1. e4 e5) 2. d4 1-0", "stray parenthesis"),
        ("1. e4 {open e5 1-0", "unclosed comment"),
        ("1. e4 \0\0\0 e5 1-0", "unreadable move"),
        *[(f"1. e4 {null} 2. d4 1-0", "null move") for null in ("--", "Z0", "0000", "@@@@", "<>")],
    ],
)
def test_a_bad_game_is_dropped_whole_and_the_next_is_read(movetext, cause):
    text = f'{GAME}[Event "B"]\n\n{movetext}\n\n{GAME}'
    assert summary(text) == [ITALIAN, cause, ITALIAN]
    assert read(text)[1].line == 9


def test_an_unclosed_comment_does_not_join_games_that_have_no_blank_line_between():
    text = '[White "A"]\n1. d4 {open 1-0\n[White "B"]\n1. e4 {fine} e5 1-0\n'
    assert summary(text) == ["unclosed comment", "e2e4 e7e5"]


@pytest.mark.parametrize("text", ["1. e9 e5 2. Nf3 Nc6 1-0", "{open\n\n1. d4 d5 2. c4 1-0"])
def test_a_bad_game_with_no_tags_is_not_passed_over_as_prose(text):
    assert [type(item) for item in read(f"{GAME}{text}\n\n{GAME}")] == [Game, Skip, Game]


def test_earlier_games_settle_the_language():
    dutch = "1. e4 e5 2. Pf3 Pc6 3. Lc4 Lc5 4. 0-0 1-0\n\n1. e4 e5 2. Pc3 Pf6 3. Pge2 *\n\n"
    assert summary(dutch + GAME) == [ITALIAN, "e2e4 e7e5 b1c3 g8f6 g1e2", ITALIAN]


@pytest.mark.parametrize(
    "prose",
    [
        "1. e4 openings, collected in 2001",
        "e4 e5 games\n\n1. Carlsen 7/9\n2. Anand 6/9",
        'From: a@example.org\nEach game has an [Event "name"] tag.\n-----',
        "{A comment\nof two lines}",
        "; 1. e4 e5 2. Nf3\n% 1. d4 d5 2. c4",
        "[Round one]\nh1",
        "\0" * 20,
    ],
)
def test_prose_round_games_is_no_game(prose):
    assert summary(f"{prose}\n\n{GAME}{prose}\n\n{GAME}{prose}\n") == [ITALIAN, ITALIAN]


@pytest.mark.parametrize(
    ("tag", "value"),
    [
        ('[Site "The "Royal" Club"]', 'The "Royal" Club'),
        ('[Site "C:\\games\\"]', "C:\\games\\"),
        ("[Site “Café”]", "Café"),
        ('  [ Site  "x" ]  ', "x"),
        ('[Site"x"] ; remark', "x"),
        ("[Site 'x']", "x"),
        ("[Site x]", "x"),
        ('[Site "x"', "x"),
        ('[Site "wrapped by\nmail"]', "wrapped by mail"),
        ('\n[Site "x"]\n', "x"),
        ('[Site "{x"]', "{x"),
    ],
)
def test_tags(tag, value):
    (game,) = read(f'[Event "A"]\n{tag}\n[Round "1"]\n\n{MOVES} 1-0\n')
    assert game.tags == {"Event": "A", "Site": value, "Round": "1"}


@pytest.mark.parametrize(
    ("tags", "cause", "words"),
    [
        ('[Variant "Crazyhouse"]', "another variant", "Crazyhouse"),
        ('[variant "fischerandom"]', "another variant", "Chess960"),
        ('[FEN "8/8/8/8/8/8/8/K7 w - - 0 1"]', "illegal position", "Black has no king"),
        ('[Result "1-0"]\n[Result "0-1"]', "damaged tag", "Result"),
        ('[White "cut', "damaged tag", "quotes"),
    ],
)
def test_bad_tags(tags, cause, words):
    skip, game = read(f'[Event "B"]\n{tags}\n\n1. e4 1-0\n\n{GAME}')
    assert (skip.cause, game.result) == (cause, "1-0")
    assert words in skip.reason


@pytest.mark.parametrize(
    ("tag", "ending", "result"),
    [
        ("?", "1. e4 1:0", "1-0"),
        ("*", "1. e4 0 - 1", "0-1"),
        ("0-1", "1. e4 *", "0-1"),
        ("½–½", "1. e4", "1/2-1/2"),
        ("*", "1. e4 0.5-0.5", "1/2-1/2"),
        ("*", "1. e4 1/2", "1/2-1/2"),
        ("1-0", "1. f3 e5 2. g4 Qh4#0-1", "0-1"),
        ("*", "1. e4 *", "*"),
        *[(award, f"1. e4 e5 {award}", "*") for award in ("0-1/2", "1/2-0", "½ - 0", "0:½", "0-0.5", "0,5:0", "1-1")],
        ("0-1/2", "1. e4 *", "*"),
        ("0-1/2", "1. f3 e5 2. g4 Qh4# 0-1/2", "0-1"),
        *[(tag, "1. f3 e5 2. g4 Qh4# 0-0", "0-1") for tag in ("0-0", "?", "0-1")],
        ("0-0", "1. f3 e5 2. g4 Qh4#0-0 {Both cheated}", "0-1"),
        ("0-0", "0-0", "*"),
        ("0:0", "1. e4 e5 0:0", "*"),
    ],
)
def test_results(tag, ending, result):
    (game,) = read(f'[Result "{tag}"]\n\n{ending}\n')
    assert game.result == game.tags["Result"] == result


@pytest.mark.parametrize("result", ["1-0", "0-1", "1/2-1/2", "½-½", "1:0", "0.5-0.5", "*"])
@pytest.mark.parametrize(
    "moves",
    ["1. e4 e5", "1. Nf3 Nf6 2. Ng1", MOVES, MOVES.replace("O", "0"), PROMOTING.format("ed", "cxb8=Q").rstrip(" *")],
)
def test_a_result_joined_to_the_last_move(moves, result):
    (joined,), (apart,) = read(f"{moves}{result}\n"), read(f"{moves} {result}\n")
    assert (joined.moves, joined.result) == (apart.moves, apart.result)


@pytest.mark.parametrize(
    ("tag", "movetext", "reason"),
    [
        ("0-1/2", "1. e4 0-1", "conflicting results"),
        ("1/2-1/2", "1. e4 1/2-0", "conflicting results"),
        ("0-0", MOVES.replace("O", "0"), "unclear result"),
        ("*", "1. e4 e5 2. d4 b6 4. Be3 *", "jumps to 4 where move 3 is due"),
        ("*", "1. e4 2. d5 *", "jumps to 2 where Black's move 1 is due"),
    ],
)
def test_what_is_in_doubt_is_named(tag, movetext, reason):
    (skip,) = read(f'[Result "{tag}"]\n\n{movetext}\n')
    assert reason in skip.reason


def test_games_need_neither_markers_nor_moves():
    assert summary("1. e4 e5 2. d4\n1. d4 d5\n\n1. c4\n") == ["e2e4 e7e5 d2d4", "d2d4 d7d5", "c2c4"]
    assert summary(f'[Event "Bye"]\n\n{GAME}') == ["", ITALIAN]


def test_a_file_cut_anywhere_gives_no_part_of_a_game():
    for end in range(len(GAME) + 1, 2 * len(GAME) - len("-0\n\n")):
        assert summary((2 * GAME)[:end]) == [ITALIAN, "truncated"], (2 * GAME)[:end]


def test_a_cut_file_joined_to_another():
    assert summary(GAME[:-12] + GAME) == ["truncated", ITALIAN]


def test_a_game_keeps_its_text_notes_and_place():
    text = '[Event "B"]\n\n{Start} 1. e4! $14 {“Best”} (1. d4 {or} (1. c4)) e5 ; so\n2. Qh5+?! * {End}'
    game = read(f"{GAME}{text}\n")[1]
    assert (game.text, game.file, game.line) == (text, "games.pgn", 7)
    assert game.notes == {
        0: ["{Start}"],
        1: ["!", "$14", "{“Best”}", "(1. d4 {or} (1. c4))"],
        2: ["; so"],
        3: ["?!", "{End}"],
    }


def test_long_games():
    shuffle = "Nf3 Nf6 Ng1 Ng8 "
    game, skip = read_pieces("", [f"{shuffle * 500}*\n\n{shuffle * 5001}*\n"])
    assert (len(game.moves), skip.cause) == (2000, "too long")


def test_text_past_the_limit_is_dropped_and_the_next_game_is_read():
    pieces = ['[Event "B"]\n\n1. e4 {', *["x" * (MAX_GAME_CHARACTERS // 2)] * 3, "} 1. d4 *\n\n", GAME]
    skip, game = read_pieces("", pieces)
    assert (skip.cause, game.tags["Event"]) == ("too long", "A")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_encodings_and_line_ends(tmp_path, monkeypatch, encoding, line_end):
    monkeypatch.setattr("marla.games.pgn.files._PIECE_BYTES", 53)
    path = tmp_path / "games.pgn"
    path.write_bytes((GAME * 9).replace("\n", line_end).encode(encoding) * 2)
    games = list(read_games(path, on_skip=pytest.fail))
    assert [(game.tags["White"], game.line) for game in games] == [("Müller", 1 + 6 * index) for index in range(18)]


def test_files_of_two_encodings_pasted_together(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_bytes(GAME.encode("latin-1") + GAME.encode("utf-8-sig"))
    assert [game.tags["White"][-4:] for game in read_games(path)] == ["ller", "ller"]


def test_a_skip_is_never_silent(tmp_path, caplog):
    path = tmp_path / "games.pgn"
    path.write_text('[Event "A"]\n\n1. e5 *\n')
    assert list(read_games(path)) == []
    assert f"{path}:3: illegal move" in caplog.text


@pytest.mark.parametrize("mark", ">%")
def test_the_start_of_a_piece_is_not_the_start_of_a_line(mark):
    found = read(f'[Event "A"]\n\n1. e4 1/2-1/2 {mark} Nf6 2. e5 d5 3. d4 1-0\n\n{GAME}')
    assert found[-1].tags["White"] == "Müller"
