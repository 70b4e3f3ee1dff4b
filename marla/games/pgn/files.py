"""Reading games from files, folders, archives and standard input, in constant memory."""

import codecs
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from marla.errors import InputError
from marla.files import (
    MEGABYTE,
    STANDARD_INPUT,
    as_text,
    display_name,
    document_kind,
    encoding_of,
    reading,
    unify_line_ends,
)
from marla.games.pgn.game import BadGameError, Game, Skip
from marla.games.pgn.reading import GameMaker
from marla.games.pgn.scanner import Scanner
from marla.games.unpack import DamagedFileError, Stream, Unpacker, is_game_file

MAX_GAME_CHARACTERS = 4 * MEGABYTE
MAX_CHARACTERS_WITHOUT_A_GAME = 16 * MEGABYTE

_PIECE_BYTES = MEGABYTE // 4
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")

Found = TypeVar("Found")


def read_games(path: Path | str, on_skip: Callable[[Skip], object] | None = None) -> Iterator[Game]:
    """Lazily reads a PGN file, packed or not, a folder of them, or standard input (`-`).

    A game that cannot be read for certain is dropped whole and passed to `on_skip`, or else logged as a warning.
    """
    report = on_skip or logging.getLogger("marla").warning
    for file in game_files([path]):
        for found in read_file(file):
            if isinstance(found, Skip):
                report(found)
            else:
                yield found


def game_files(paths: Iterable[Path | str]) -> list[Path | str]:
    """Puts each folder's PGN files and archives in its place, in order of name."""
    files: list[Path | str] = []
    for path in paths:
        if path != STANDARD_INPUT and os.path.isdir(path):
            files += _folder_files(path)
        elif path == STANDARD_INPUT or os.path.exists(path):
            files.append(path)
        else:
            raise InputError(f"There is no file or folder {path}.")
    return files


def _folder_files(folder: Path | str) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(parent, name) for name in names if is_game_file(name)]
    if not files:
        raise InputError(f"There is no .pgn file in the folder {folder}.")
    return sorted(files)


def read_file(path: Path | str) -> Iterator[Game | Skip]:
    return read_file_by(read_pieces, path)


def read_file_by(
    read: Callable[[str, Iterable[str]], Iterator[Found | Skip]],
    path: Path | str,
    on_progress: Callable[[int], object] | None = None,
) -> Iterator[Found | Skip]:
    """Unpacks and decodes the file for `read`, which works like `read_pieces`. `on_progress` gets each block's size."""
    name = display_name(path)
    with reading(path) as file:
        unpacker = Unpacker(file, on_progress)
        try:
            for member, stream in unpacker.members(name):
                for found in read(member, _decoded(stream)):
                    yield found
                    unpacker.games += 1
        except DamagedFileError as damage:
            yield Skip(name, 1, damage.cause, str(damage))


def read_pieces(name: str, pieces: Iterable[str]) -> Iterator[Game | Skip]:
    """Reads text whose line ends are `\\n`. Where it is split into pieces makes no difference."""
    scanner, maker = Scanner(), GameMaker(name)
    found_any = False
    since_last_game = 0
    try:
        for piece in pieces:
            scanner.feed(piece, is_last_piece=False)
            since_last_game += len(piece)
            for found in _games_so_far(scanner, maker):
                found_any, since_last_game = True, 0
                yield found
            if since_last_game > MAX_CHARACTERS_WITHOUT_A_GAME:
                limit = MAX_CHARACTERS_WITHOUT_A_GAME // MEGABYTE
                yield Skip(name, scanner.line, "not a PGN file", f"{limit} MB hold no game, so the rest is not read")
                return
            if scanner.pending > MAX_GAME_CHARACTERS:
                found_any = True
                yield Skip(name, scanner.line, "too long", f"a game may have {MAX_GAME_CHARACTERS // MEGABYTE} MB")
                scanner.abandon_game()
    except DamagedFileError as damage:
        scanner.feed("", is_last_piece=True)
        yield from _games_so_far(scanner, maker, is_cut=True)
        yield Skip(name, scanner.line, damage.cause, str(damage))
        return
    scanner.feed("", is_last_piece=True)
    for found in _games_so_far(scanner, maker):
        found_any = True
        yield found
    if scanner.saw_prose and not found_any:
        yield Skip(name, 1, "not a PGN file", "it has no tags and no moves")


def _games_so_far(scanner: Scanner, maker: GameMaker, *, is_cut: bool = False) -> Iterator[Game | Skip]:
    while (written := scanner.next_game()) and not (is_cut and written.ends_file):
        try:
            yield maker.make(written)
        except BadGameError as fault:
            line = written.line + written.text.count("\n", 0, fault.offset)
            yield Skip(maker.file, line, fault.cause, fault.detail)


def _decoded(stream: Stream) -> Iterator[str]:
    head = stream.peek(512)
    text, encoding = as_text(head), encoding_of(head)
    is_binary = len(_CONTROL_CHARACTER.findall(text)) > 8 and '"]' not in text
    if kind := document_kind(head) or (is_binary and "a binary file"):
        raise DamagedFileError("not a PGN file", f"this is {kind}")
    blocks = iter(lambda: stream.read(_PIECE_BYTES), b"")
    is_wide = len("a".encode(encoding).removeprefix(codecs.BOM_UTF8)) > 1
    pieces = codecs.iterdecode(blocks, encoding, "replace") if is_wide else map(as_text, _whole_lines(blocks))
    returns = ""
    for piece in pieces:
        # A piece may end between a carriage return and its line feed.
        text = returns + piece
        returns = text[len(text.rstrip("\r")) :][-2:]
        yield unify_line_ends(text.removesuffix(returns))
    yield unify_line_ends(returns)


def _whole_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Each block is decoded on its own, so blocks are split at a line's end, or at worst at a space."""
    rest = b""
    try:
        for block in blocks:
            end = block.rfind(b"\n") + 1 or block.rfind(b"\r") + 1
            if not end and len(block) < _PIECE_BYTES:
                rest += block
                continue
            end = end or block.rfind(b" ") + 1 or len(block)
            yield rest + block[:end]
            rest = block[end:]
    except DamagedFileError:
        yield rest
        raise
    yield rest
