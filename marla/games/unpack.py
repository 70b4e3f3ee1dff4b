"""The files in an archive or a compressed file. Formats are known by content, never by name."""

import io
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from importlib import import_module
from pathlib import PurePosixPath
from typing import IO, Any

from marla.errors import InputError
from marla.files import MEGABYTE

MAX_NESTING = 3
MAX_PACKING_RATIO = 100
UNCHECKED_BYTES, UNCHECKED_GAMES = 64 * MEGABYTE, 100_000  # so much may unpack at any ratio
MAX_ZSTD_WINDOW_LOG = 28
MAX_ZIP_COPY_BYTES = 2048 * MEGABYTE

_BLOCK = 1 << 16
_GAME_FILE = re.compile(r"[^.].*\.(pgn|zip|tar|tgz)(\.(gz|bz2|xz|zst))?", re.IGNORECASE | re.DOTALL)
# xopen would lose the games before a cut in gzip, set no limit on memory, and miss the skippable frame of pzstd.
_MODULES = {rb"\x1f\x8b": "gzip", rb"BZh[1-9]": "bz2", rb"\xfd7zXZ\0": "lzma"}
_ZSTD = rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"
_OTHER_FORMATS = {b"7z\xbc\xaf": "a 7-Zip archive", b"Rar!\x1a": "a RAR archive"}


class DamagedFileError(InputError):
    def __init__(self, cause: str, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


def is_game_file(name: str) -> bool:
    """Whether to read this file of a folder or an archive. Hidden ones, such as those that macOS adds, are left out."""
    return bool(_GAME_FILE.fullmatch(PurePosixPath(name).name))


class Stream(io.RawIOBase):
    """Reads blocks and can look ahead. It hands over all that came before a failure, and only then raises it."""

    def __init__(self, read: Callable[[int], bytes], on_read: Callable[[int], None]) -> None:
        self._read, self._on_read, self._ahead = read, on_read, b""
        self.failure: DamagedFileError | None = None

    def peek(self, size: int) -> bytes:
        try:
            while len(self._ahead) < size and not self.failure and (block := self._read(_BLOCK)):
                self._on_read(len(block))
                self._ahead += block
        except Exception as error:  # each decompressor has errors of its own
            self.failure = _as_damage(error)
        return self._ahead[:size]

    def read(self, size: int = -1, /) -> bytes:
        block = self.peek(size if size >= 0 else _BLOCK)
        self._ahead = self._ahead[len(block) :]
        if self.failure and size and not block:
            raise self.failure
        return block


class Unpacker:
    """Opens one file's layers of packing, and stops an archive that unpacks without end. Its reader counts `games`."""

    def __init__(self, file: IO[bytes], on_progress: Callable[[int], object] | None = None) -> None:
        self._file, self._on_progress = file, on_progress
        self._packed = self._unpacked = self.games = 0
        self._is_refused = False

    def members(self, name: str) -> Iterator[tuple[str, Stream]]:
        """Yields each file with its name. It must be read before the next is asked for."""
        try:
            for member in self._open(name, Stream(self._file.read, self._count_packed), depth=0):
                yield member
                if self._is_refused:
                    return
        except Exception as error:
            raise _as_damage(error) from error

    def _count_packed(self, size: int) -> None:
        self._packed += size
        if self._on_progress:
            self._on_progress(size)

    def _count_unpacked(self, size: int) -> None:
        self._unpacked += size
        is_checked = self._unpacked > UNCHECKED_BYTES or self.games > UNCHECKED_GAMES
        if is_checked and self._unpacked > MAX_PACKING_RATIO * self._packed:
            self._is_refused = True
            raise DamagedFileError("too large", f"the archive unpacks to over {MAX_PACKING_RATIO} times its size")

    def _open(self, name: str, stream: Stream, depth: int) -> Iterator[tuple[str, Stream]]:
        head = stream.peek(512)
        if depth > MAX_NESTING:
            raise DamagedFileError("too large", f"archives are nested more than {MAX_NESTING} deep")
        if kind := _OTHER_FORMATS.get(head[:4]) or _OTHER_FORMATS.get(head[:5]):
            raise DamagedFileError("not a PGN file", f"this is {kind}, so unpack it first")
        is_zip, is_tar = head.startswith((b"PK\x03\x04", b"PK\x05\x06")), head[257:263] in (b"ustar\0", b"ustar ")
        if file := _decompressed(head, stream):
            yield from self._open(name, Stream(file.read1, self._count_unpacked), depth + 1)
        elif is_zip or is_tar:
            for member, read in self._zip_members(stream, depth) if is_zip else _tar_members(stream):
                yield from self._open(f"{name}/{member}", content := Stream(read, self._count_unpacked), depth + 1)
                if is_tar and content.failure:
                    return
        else:
            yield name, stream

    def _zip_members(self, stream: Stream, depth: int) -> Iterator[tuple[str, Any]]:
        import zipfile

        in_place = depth == 0 and self._file.seekable()  # a zip's index is at its end, so a stream must be copied
        with nullcontext(self._file) if in_place else tempfile.TemporaryFile() as file:
            while not in_place and file.write(stream.read(MEGABYTE)):
                if file.tell() > MAX_ZIP_COPY_BYTES:
                    limit = f"{MAX_ZIP_COPY_BYTES >> 30} GB"
                    raise DamagedFileError("too large", f"a zip of over {limit} must be a file of its own")
            archive: Any = zipfile.ZipFile(file)
            files = [entry for entry in archive.infolist() if not entry.is_dir()]
            if not (wanted := [entry for entry in files if is_game_file(entry.filename) or len(files) == 1]):
                raise DamagedFileError("not a PGN file", "this archive or document has no .pgn file in it")
            # Members can overlap, so the sizes that they claim could add up to more than the file has.
            room = file.seek(0, io.SEEK_END) if depth == 0 else 0
            for entry in wanted:
                self._count_packed(min(entry.compress_size, max(0, room - self._packed)))
                if entry.flag_bits & 1:
                    raise DamagedFileError("damaged file", "the archive needs a password, so unpack it first")
                yield entry.filename, archive.open(entry).read1


def _tar_members(stream: Any) -> Iterator[tuple[str, Any]]:
    import tarfile

    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            if entry.isfile() and is_game_file(entry.name) and (member := archive.extractfile(entry)):
                yield entry.name, member.read


def _decompressed(head: bytes, stream: Stream) -> Any:
    if re.match(_ZSTD, head):
        zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
        return zstd.open(stream, options={zstd.DecompressionParameter.window_log_max: MAX_ZSTD_WINDOW_LOG})
    return next((import_module(name).open(stream) for magic, name in _MODULES.items() if re.match(magic, head)), None)


def _as_damage(error: Exception) -> DamagedFileError:
    if isinstance(error, DamagedFileError):
        return error
    if isinstance(error, EOFError):
        return DamagedFileError("truncated", "the archive is cut short")
    if "too much memory" in str(error):
        packing = f"the archive was packed with a window of over {(1 << MAX_ZSTD_WINDOW_LOG) // MEGABYTE} MB"
        return DamagedFileError("too large", f"{packing}, so unpack it first, with zstd -d --long=31")
    return DamagedFileError("damaged file", f"the rest cannot be read ({str(error) or 'out of memory'})")
