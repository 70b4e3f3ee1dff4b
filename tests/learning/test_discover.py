import chess
import numpy as np
import pytest

import marla
from marla.learning.discovery import bits
from marla.learning.discovery.atoms import Role, atoms_of
from marla.learning.discovery.phrasing import Part, deniable_roles, open_roles, sentence

TERMS = """
A free file is a file with no pawn on it.
A loose man is a man that is not defended.
A lonely pawn is a pawn with no friendly pawn on a neighboring file to it.
You are rich when you have two rooks.
To bring out something, advance it from the first rank.
"""
BOOK = f"{TERMS}Don't move a man at a loss.\n"


def test_disagreements_are_what_plain_counting_gives():
    random = np.random.default_rng(0)
    masks = random.integers(0, 2**64, (640, 70), np.uint64)
    moves = random.integers(0, 64, (640, bits.PLANES), np.uint8)
    planes, has = bits.planes_of(masks, moves), (masks[:, :, None] >> moves[:, None, :] & 1).astype(bool)
    found = bits.disagreements(np.stack([planes[:, 3], planes[:, 69]]), planes)
    for number, parent in enumerate((3, 69)):
        for denied in (0, 1):
            child = has[:, [parent]] & (has ^ bool(denied))
            played, rivals = child[..., :1], child[..., 1:]
            assert found[0, number, denied] == pytest.approx((played & ~rivals).mean(axis=2).sum(axis=0))
            assert found[1, number, denied] == pytest.approx((~played & rivals).mean(axis=2).sum(axis=0))


def test_a_sentence_names_the_moves_that_its_atoms_share(games):
    book, random = marla.Rulebook.parse(TERMS), np.random.default_rng(0)
    atoms, tried = atoms_of(book), 0

    def named(parts, board):
        advised = book.with_sentences(sentence(parts)).advise(board)
        return {advice.move for advice in advised if advice.reasons and not board.is_castling(advice.move)}

    for game in games[:60]:
        board = chess.Board()
        for move in game.moves[:30]:
            board.push(move)
        parts, shared = [], {move for move in board.legal_moves if not board.is_castling(move)}
        for role in random.permutation(np.array(Role))[:4]:
            fitting = [atom for atom in atoms if atom.role is role and role in open_roles(parts)]
            if fitting:
                atom = fitting[random.integers(len(fitting))]
                moves = named([Part(atom)], board)
                denied = role in deniable_roles(parts) and not shared & moves
                if narrower := shared - moves if denied else shared & moves:
                    parts, shared = [*parts, Part(atom, denied)], narrower
        if len(parts) > 1:
            tried += 1
            assert named(parts, board) == shared, sentence(parts)
    assert tried > 30


def test_what_is_adopted_reads_back_and_foretells_other_games(run, pgn, rulebook):
    path, other = rulebook(BOOK), pgn(100, first=300)
    before = run("score", other, "-r", path, "--json")
    report = run("discover", pgn(100), "-r", path, "--count", 4, "--adopt", "--json")
    sentences = [maxim["sentence"] for maxim in report["maxims"]]
    assert [maxim.sentence for maxim in marla.Rulebook.load(path).maxims[1:]] == sentences
    assert len(sentences) == 4
    assert min(maxim["gain"] for maxim in report["maxims"]) > 0
    assert run("score", other, "-r", path, "--json")["top1"] > before["top1"] + 0.1


def test_about_a_term_and_without_adopting(run, pgn, rulebook):
    path = rulebook(BOOK)
    said = run("discover", pgn(60), "-r", path, "--count", 1, "--about", "free file")
    assert "free file" in said
    assert "--adopt" in said
    assert path.read_text() == BOOK
    assert not path.with_suffix(".weights").exists()


def test_nothing_is_found_in_random_moves(run, rulebook, tmp_path):
    random, path, text = np.random.default_rng(0), tmp_path / "random.pgn", ""
    for _ in range(40):
        board = chess.Board()
        while board.ply() < 50 and (moves := list(board.legal_moves)):
            board.push(moves[random.integers(len(moves))])
        text += f'[Event "?"]\n\n{chess.Board().variation_san(board.move_stack)} *\n\n'
    path.write_text(text)
    book = rulebook(TERMS)
    assert run("discover", path, "-r", book, "--adopt", "--json")["maxims"] == []
    assert book.read_text() == TERMS


@pytest.mark.parametrize(
    ("count", "options", "message"), [(1, [], "too few"), (9, ["--about", "fre file"], "free file")]
)
def test_bad_input(run, pgn, rulebook, count, options, message):
    assert message in run("discover", pgn(count), "-r", rulebook(BOOK), *options, status=1)
