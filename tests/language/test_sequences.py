"""Reasons, plans and motifs."""

import random
from collections import deque
from itertools import islice

import chess
import pytest

from marla import LanguageError, Rulebook
from marla.rulebook.checking import check
from marla.rulebook.illustration import master_games
from tests.reference import logic, motifs, productions

TERMS = """
A loose man is a man that is not defended.
A defender is a man that defends a friendly attacked man.
A backward pawn is a pawn on c3.
The center is d4, e4, d5 and e5.
An isolani is a pawn on the d-file with no friendly pawn on a neighboring file to it.
To blockade something, move a piece to the square directly ahead of it.
To develop something, advance it from the first rank.
"""
MOTIFS = """
A fork is a combination in which you attack two men that are loose or stronger than the moved man,
    and later capture one of those men.
A deflection is a combination in which you attack a defender, then your opponent moves it,
    and then you capture a man that it defended.
A grab is a combination in which you capture a man at once.
A chase is a combination in which you attack a piece, then your opponent moves that piece, later you attack it,
    or in which you give check, then give check.
Hitting back is a combination in which your opponent captures a man with a piece, then you capture that piece.
An in-between check is a combination in which you give check when you can capture a man that just moved,
    then capture that man.
A return is a combination in which you move a piece from a square, later move a man to that square, because I say so.
"""
PLANS = [
    "First advance your b-pawn to b5, then trade it for the c-pawn, then attack a backward pawn with a rook.",
    "First bring a knight to f1, then bring it to g3, then bring it to f5 safely.",
    "If your opponent has an isolani, first blockade it with a knight, then attack it with a rook, then capture it.",
    "First develop a knight, then castle, later play d4, and finally give check.",
    "First attack a loose pawn, then capture it, then bring your king to the center.",
]
CARLSBAD = "r1bqr1k1/pp2bppp/2p2nn1/3p2B1/3P4/2NBPN2/PPQ2PPP/1R3RK1 w - - 0 12"
SPARSE = [  # few men, since the reference tries every route
    "6k1/8/2p5/8/1P6/8/8/5NK1 w - - 0 30",
    "6k1/8/8/3p4/3N4/8/8/R5K1 w - - 0 30",
    "6k1/8/6n1/1p6/2P5/8/8/6K1 b - - 0 30",
]
SPARSE_LINES = [
    ("r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1", "Nb6 Rb8 Nd5 Ra8 Nc7+ Kd7 Nxa8"),
    ("4k3/8/2b5/3n4/8/8/1P6/3RK3 w - - 0 1", "b4 Ke7 b5 Bd7 Rxd5 Bxb5 Rxb5"),
    ("4k3/8/8/3n4/8/2P5/1P6/4K2R b - - 0 1", "Nxc3 Rh8+ Kd7 bxc3 Kc6"),
    ("4k3/8/8/8/8/2n5/1P6/4K2R b - - 0 1", "Nd5 Rh5 Nf4 Rh8+ Ke7 Rh7+ Ke6"),
]


def book_of(text):
    return Rulebook.parse(TERMS + text)


def position(fen, moves=""):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    return board


def advised(book, board):
    return {board.san(move) for move in book.verdicts(book.maxims[0], board)}


def found(book, fen, line):
    moves = position(fen, line).move_stack
    return {(motif.name, motif.ply) for motif in book.motifs(chess.Board(fen), moves)}


def stretches(count, plies):
    chance = random.Random(7)
    for game in islice(master_games(), count):
        start, board = chance.randrange(max(1, len(game.moves) - plies)), game.start
        for move in game.moves[:start]:
            board.push(move)
        yield board, game.moves[start : start + plies]


@pytest.mark.parametrize(
    ("sentence", "because"),
    [
        ("Castle, because the king is unsafe in the center.", "the king is unsafe in the center"),
        (
            "Stop it: Play h3 because ...Bg4 pins, if he can;\n  it is a nuisance.",
            "...Bg4 pins, if he can; it is a nuisance",
        ),
        ("A knight on e5 is an asset, because it starts at weight 9 kilos.", "it starts at weight 9 kilos"),
        ("Castle.", None),
    ],
)
def test_a_reason_is_kept_and_never_compiled(sentence, because):
    [entry] = Rulebook.parse(sentence).contents.entries
    [bare] = Rulebook.parse(sentence.partition(" because")[0].rstrip(",.") + ".").contents.entries
    assert (entry.because, entry.note.fingerprint) == (because, bare.note.fingerprint)
    assert entry.note.paraphrase.endswith(f", because {because}." if because else "Castle.")


@pytest.mark.parametrize(
    ("plan", "fen", "moves", "expected"),
    [
        (0, CARLSBAD, "", "b4"),
        (0, CARLSBAD, "b4 h6", "b5"),
        (0, CARLSBAD, "b4 Bd7 b5 Rc8", "bxc6"),
        (0, "6k1/p4ppp/2p5/3p4/3P4/4P3/P4PPP/1R4K1 w - - 0 25", "", "Rc1 Rb6"),
        (1, "6k1/8/8/8/8/8/8/1N4K1 w - - 0 1", "", "Nd2"),
        (1, "6k1/8/8/8/8/8/8/5NK1 w - - 0 1", "", "Ng3"),
        (1, "6k1/8/8/8/8/6N1/8/6K1 w - - 0 1", "", "Nf5"),
        (1, "6k1/8/6p1/8/8/6N1/8/6K1 w - - 0 1", "", ""),
        (1, "6k1/8/8/5N2/8/8/8/6K1 w - - 0 1", "", ""),
        (2, "6k1/8/8/3p4/8/5N2/8/R5K1 w - - 0 1", "", "Nd4"),
        (2, "6k1/8/8/3p4/3N4/8/8/R5K1 w - - 0 1", "", "Ra5"),
        (2, "6k1/8/8/R2p4/3N4/8/8/6K1 w - - 0 1", "", "Rxd5"),
        (3, chess.STARTING_FEN, "", "Na3 Nc3 Nf3 Nh3"),
        (3, chess.STARTING_FEN, "e4 e5 Nf3 Nc6 Bc4 Bc5", "O-O"),
        (3, chess.STARTING_FEN, "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O d6", "d4"),
    ],
)
def test_a_plan_advises_its_first_step_that_is_not_done(plan, fen, moves, expected):
    book, board = book_of(PLANS[plan]), chess.Board(position(fen, moves).fen())
    assert advised(book, board) == set(expected.split())
    mirrored = {board.mirror().san(mirror(board.parse_san(move))) for move in expected.split()}
    assert advised(book, board.mirror()) == mirrored


def mirror(move):
    return chess.Move(chess.square_mirror(move.from_square), chess.square_mirror(move.to_square))


def knight_distance(board, start, goal):
    queue, seen = deque([(start, 0)]), {start}
    while queue:
        square, distance = queue.popleft()
        if square == goal:
            return distance
        for step in chess.SquareSet(chess.BB_KNIGHT_ATTACKS[square]):
            if step not in seen and not board.piece_at(step):
                seen.add(step)
                queue.append((step, distance + 1))
    return None


def test_a_step_to_a_square_advises_the_shortest_ways_there():
    book, chance = book_of("First bring a knight to d5, then give check."), random.Random(3)
    for start in chance.sample([square for square in range(8, 56) if square != chess.D5], 20):
        board = chess.Board("7k/8/8/8/8/8/8/K7 w - - 0 1")
        board.set_piece_at(start, chess.Piece.from_symbol("N"))
        if board.is_valid():
            wanted = knight_distance(board, start, chess.D5) - 1
            knights = [move for move in board.legal_moves if move.from_square == start]
            soonest = {
                board.san(move) for move in knights if knight_distance(board, move.to_square, chess.D5) == wanted
            }
            assert advised(book, board) == soonest


def test_plans_agree_with_the_reference():
    book = book_of("\n".join(PLANS))
    meanings, fired = [book.contents.reading(maxim).meaning for maxim in book.maxims], set()
    for board in map(chess.Board, SPARSE):
        expected = productions.advised(meanings, board)
        signed = {}
        for ranked in book.advise(board):
            for reason in ranked.reasons:
                signed.setdefault((book.maxims.index(reason.maxim), reason.advice_index), set()).add(ranked.move)
        assert signed == {step: set(moves) for step, moves in expected.items()}
        fired |= signed.keys()
    assert len(fired) >= 6


@pytest.mark.parametrize(
    ("fen", "line", "name", "ply", "absent_from"),
    [
        ("r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1", "Nc7+ Kd7 Nxa8", "fork", 0, "Nc7+ Kd7 Nb5"),
        (
            "r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1",
            "Kd2 Kf8 Nb6 Ke8 Nd5 Kd8 Ke1 Ke8 Nc7+ Kd7 Nxa8",
            "fork",
            8,
            "Nb6 Kd8 Nxa8",
        ),
        ("4k3/8/2b5/3n4/8/8/1P6/3RK3 w - - 0 1", "b4 Ke7 b5 Bd7 Rxd5", "deflection", 2, "b4 Ke7 b5 Kd6 Rxd5+"),
        ("4k3/8/8/3n4/8/8/8/3RK3 w - - 0 1", "Rxd5", "grab", 0, "Kf2 Ke7 Rxd5"),
        ("4k3/8/8/3n4/8/2P5/1P6/4K3 w - - 0 1", "Kd2 Nxc3 bxc3", "hitting back", 1, "Kd2 Nxc3 b3 Kd8 Kxc3"),
    ],
)
def test_a_motif_follows_its_men_from_step_to_step(fen, line, name, ply, absent_from):
    book = book_of(MOTIFS)
    assert (name, ply) in found(book, fen, line)
    assert name not in dict(found(book, fen, absent_from))


def test_a_motif_gives_the_men_of_its_first_step():
    board = chess.Board("r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1")
    fork = book_of(MOTIFS).motifs(board, position(board.fen(), "Nc7+ Kd7 Nxa8").move_stack)[0]
    assert (fork.name, set(fork.squares)) == ("fork", {chess.A8, chess.E8})
    with pytest.raises(ValueError, match="e1e3"):
        book_of(MOTIFS).motifs(board, [chess.Move.from_uci("e1e3")])


def test_motifs_agree_with_the_reference():
    book, seen = book_of(MOTIFS), set()
    meanings = {entry.name: book.contents.reading(entry).meaning for entry in book.contents.of_kind("motif")}
    for fen, line in SPARSE_LINES:
        board, moves = chess.Board(fen), position(fen, line).move_stack
        expected = {(name, ply) for name in meanings for ply in motifs.first_plies(meanings[name], board, moves)}
        assert {(motif.name, motif.ply) for motif in book.motifs(board, moves)} == expected
        seen |= dict(expected).keys()
    assert len(seen) >= 4


def test_sequences_read_as_their_paraphrases_do():
    book = book_of(MOTIFS + "\n".join(PLANS))
    for entry in book.contents.of_kind("motif", "maxim"):
        again = book_of(entry.note.paraphrase).contents.entries[-1]
        assert again.note.fingerprint == entry.note.fingerprint, entry.note.paraphrase


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("First castle, then don't move your king.", "says what to do"),
        ("First castle, then play d4, and give check.", 'joined by "then"'),
        ("Capture a man that it defended.", "refer to"),
        ("If you have a rook, capture a man that it attacked.", "later step"),
        ("A raid is a combination in which you move a rook to a file, then move a queen to that file.", "region"),
        ("A raid is a combination in which you give check, then capture at once.", "only the first step"),
        ("A raid is a combination in which you dance.", "dance"),
        ("Raid: A raid is a combination in which you give check.", "its own name"),
    ],
)
def test_mistakes_in_sequences(sentence, cause):
    with pytest.raises(LanguageError, match=cause):
        book_of(sentence)


def test_a_motif_may_share_a_name_with_a_term_and_be_forgotten():
    text = "A loose man is a combination in which you capture a loose man."
    assert [entry.name for entry in book_of(text).contents.of_kind("motif")] == ["loose man"]
    assert not book_of(f"{text} Forget the loose man combination.").contents.of_kind("motif")


def test_an_example_may_have_a_last_move():
    example = 'Example: In "4k3/8/8/3n4/8/2P5/1P6/4K3 b - - 0 1" after Nxc3, Take back advises {}.'
    assert not check(Rulebook.parse("Take back: Recapture. " + example.format("bxc3"))).mistakes
    assert check(Rulebook.parse("Take back: Recapture. " + example.format("b3"))).mistakes


def test_groups_of_men_are_compared():
    book, values = book_of(""), {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 0}
    text = "your men on the kingside outweigh the enemy men on the kingside"
    for board, _ in stretches(30, 0):
        men = [man for square, man in board.piece_map().items() if chess.square_file(square) > 3]
        lead = sum(values[man.symbol().lower()] * (1 if man.color == board.turn else -1) for man in men)
        assert (
            book.holds(text, board) == logic.holds(book.contents.notebook.reader.condition(text), board) == (lead > 0)
        )
        more = sum(1 if man.color == board.turn else -1 for man in men) > 0
        assert book.holds(text.replace("outweigh", "outnumber"), board) == more
