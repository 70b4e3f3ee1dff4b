"""Targets for games, positions and books."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import chess
import zstandard

from marla import read_games
from marla.errors import InputError
from marla.files import decode, unify_line_ends
from marla.games.book import OpeningBook
from marla.games.book.building import build_book
from marla.games.epd import parse_epd
from marla.games.notation import matching_moves
from marla.games.pgn import Game
from marla.games.pgn.files import read_pieces
from marla.games.positions import read_position
from marla.kernel.record import Record
from tests.fuzz.boards import random_board, scattered_board
from tests.fuzz.mutations import flip_bits, mutate, mutate_words

CASES = Path(__file__).parents[1] / "games" / "cases"
PGN_WORDS = [
    *'{}()[]";%$*<>.:+#=-\n',
    *["1-0", "0-1", "1/2-1/2", "½-½", "1.", "1...", "O-O", "0-0-0", "--", "e.p.", "N", "(Q)", "♘", "Кр", "b", "e4"],
    *['\n\n[Event "x"]\n', '[FEN "8/P7/8/8/8/8/k6p/4K2R b K - 0 1"]\n', '[Variant "?"]', '[Result "0-0"]', "[%clk"],
]
FEN_WORDS = [*"/12389kKpPqQ-;wb", "KQkq", "e3", "d6", "bm", "am", "hmvc", "fmvn", "O-O", "e8=Q", "id"]


@cache
def pgn_samples():
    return [decode(path.read_bytes()) for path in sorted(CASES.glob("*.pgn"))]


def pgn(chance, _folder):
    """Any game that is read is legal, and it makes no difference how the text arrives."""
    text = unify_line_ends(chance.choice([mutate, mutate_words])(chance, chance.choice(pgn_samples()), PGN_WORDS))
    found = list(read_pieces("", [text]))
    size = max(chance.choice([1, 3, 17, 200]), len(text) // 300)
    assert found == list(read_pieces("", [text[start : start + size] for start in range(0, len(text), size)])), text
    for item in found:
        assert 1 <= item.line <= text.count("\n") + 1
        if isinstance(item, Game):
            assert item.text in text
            assert all(ply <= len(item.moves) for ply in item.notes)
            board = item.start
            for move in item.moves:
                assert board.is_legal(move)
                board.push(move)


def zipped(data, names=("games.pgn",)):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in names:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def tarred(data):
    packed, entry = io.BytesIO(), tarfile.TarInfo("club/games.pgn")
    entry.size = len(data)
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def archives(chance, folder):
    """However a file is damaged, reading it raises nothing."""
    data = chance.choice(pgn_samples()).encode(chance.choice(["utf-8", "utf-16", "utf-16-be", "cp1252"]), "replace")
    packers = [zstandard.compress, zipped, tarred, bytes]
    packers += [lambda data: gzip.compress(data, mtime=0), lambda data: bz2.compress(data, 1), _xz]
    for pack in chance.choices(packers, k=chance.choice([1, 1, 2])):
        data = pack(data)
        data = flip_bits(chance, data) if chance.random() < 0.5 else mutate(chance, data)
    (folder / "games").write_bytes(data)
    for game in read_games(folder / "games", on_skip=str):
        assert game.result in ("1-0", "0-1", "1/2-1/2", "*")


def _xz(data):
    return lzma.compress(data, preset=0)


def fen(chance, _folder):
    """A position is refused, or else the kernel finds python-chess's moves in it."""
    board = chance.choice([scattered_board, random_board])(chance)
    with suppress(ValueError):
        Record(board).perft(2)
    text = board.fen(en_passant="fen") + chance.choice(["", ' bm e4 Nf3; id "x";'])
    text = chance.choice([mutate, mutate_words, lambda *_: text])(chance, text, FEN_WORDS)
    with suppress(InputError):
        parse_epd(text)
    try:
        board = read_position(text if text != "-" else None)
    except InputError:
        return
    legal_moves = set(board.legal_moves)
    assert set(Record(board).legal_moves()) == legal_moves, text
    for move in chance.sample(list(board.legal_moves), min(3, len(legal_moves))):
        assert matching_moves(board, board.san(move)) == [move], text
        assert set(matching_moves(board, mutate(chance, board.lan(move)))) <= legal_moves


@cache
def book_sample():
    return build_book(read_games(CASES / "clean.pgn"), 24, 1, 1).content


def book(chance, folder):
    """A damaged book is refused, or gives only legal moves."""
    (folder / "book.bin").write_bytes(chance.choice([flip_bits, mutate])(chance, book_sample()))
    board = chess.Board()
    with suppress(InputError), closing(OpeningBook(folder / "book.bin")) as opened:
        while board.ply() < 30 and (move := opened.choose(board, chance)):
            assert all(map(board.is_legal, [move, *opened.bonuses(board)]))
            board.push(move)
