"""The bytes in a file, which is packed or not. Formats are known by content, never by name."""

import io
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, cast

from marla.errors import InputError
from marla.files import MEGABYTE

MAX_NESTING = 3
MAX_PACKING_RATIO = 100
UNCHECKED_BYTES = 64 * MEGABYTE
"""So much may unpack at any ratio."""
UNCHECKED_GAMES = 100_000
"""And so many games, since it is their number that takes time."""
MAX_UNPACKING_MEMORY = 256 * MEGABYTE
MAX_ZIP_COPY_BYTES = 2048 * MEGABYTE

_BLOCK = 1 << 16
_GAME_FILE = re.compile(r"[^.].*\.(pgn|zip|tar|tgz)(\.(gz|bz2|xz|zst))?", re.IGNORECASE | re.DOTALL)
_OTHER_FORMATS = {b"7z\xbc\xaf": "a 7-Zip archive", b"Rar!\x1a": "a RAR archive"}

Member = tuple[str, "Stream"]


class DamagedFileError(InputError):
    def __init__(self, cause: str, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


def is_game_file(name: str) -> bool:
    """Which files of a folder or an archive to read. Hidden ones, such as those that macOS adds, are left out."""
    return bool(_GAME_FILE.fullmatch(PurePosixPath(name).name))


class Stream(io.RawIOBase):
    """Reads blocks from a file or a decompressor, can look ahead, and gives every failure one form."""

    def __init__(self, read: Callable[[int], bytes], on_read: Callable[[int], None]) -> None:
        self._read = read
        self._on_read = on_read
        self._ahead = b""
        self.failure: DamagedFileError | None = None

    def readable(self) -> bool:
        return True

    def peek(self, size: int) -> bytes:
        while len(self._ahead) < size and not self.failure:
            try:
                with _as_damage():
                    block = self._read(_BLOCK)
                self._on_read(len(block))
            except DamagedFileError as failure:
                self.failure = failure
            else:
                if not block:
                    break
                self._ahead += block
        return self._ahead[:size]

    def read(self, size: int = -1, /) -> bytes:
        """Hands over all that came before a failure, and only then raises it."""
        block = self.peek(size if size >= 0 else _BLOCK)
        self._ahead = self._ahead[len(block) :]
        if self.failure and size and not block:
            raise self.failure
        return block


class Unpacker:
    """Opens one file's layers of packing, and stops an archive that unpacks without end."""

    def __init__(self, file: IO[bytes], on_progress: Callable[[int], object] | None = None) -> None:
        self._file = file
        self._on_progress = on_progress
        self._packed = self._unpacked = self._games = 0
        self._is_refused = False

    def members(self, name: str) -> Iterator[Member]:
        """Each member must be read before the next is asked for."""
        with _as_damage():
            for member in self._open(name, Stream(self._file.read, self._count_packed), depth=0):
                yield member
                if self._is_refused:
                    return

    def count_game(self) -> None:
        """The next block that is unpacked is held to the limit."""
        self._games += 1

    def _is_over_limit(self) -> bool:
        is_checked = self._unpacked > UNCHECKED_BYTES or self._games > UNCHECKED_GAMES
        return is_checked and self._unpacked > MAX_PACKING_RATIO * self._packed

    def _count_packed(self, size: int) -> None:
        self._packed += size
        if self._on_progress:
            self._on_progress(size)

    def _count_unpacked(self, size: int) -> None:
        self._unpacked += size
        if self._is_over_limit():
            self._is_refused = True
            raise DamagedFileError("too large", f"the archive unpacks to over {MAX_PACKING_RATIO} times its size")

    def _open(self, name: str, stream: Stream, depth: int) -> Iterator[Member]:
        head = stream.peek(512)
        if depth > MAX_NESTING:
            raise DamagedFileError("too large", f"archives are nested more than {MAX_NESTING} deep")
        if decompress := _decompressor(head, stream):
            yield from self._open(name, Stream(decompress, self._count_unpacked), depth + 1)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            yield from self._open_zip(name, stream, depth)
        elif head[257:263] in (b"ustar\0", b"ustar "):
            yield from self._open_tar(name, stream, depth)
        else:
            for signature, kind in _OTHER_FORMATS.items():
                if head.startswith(signature):
                    raise DamagedFileError("not a PGN file", f"this is {kind}, so unpack it first")
            yield name, stream

    def _open_zip(self, name: str, stream: Stream, depth: int) -> Iterator[Member]:
        import zipfile

        with self._seekable(stream, depth) as file, zipfile.ZipFile(file) as archive:
            files = [entry for entry in archive.infolist() if not entry.is_dir()]
            wanted = [entry for entry in files if is_game_file(entry.filename) or len(files) == 1]
            if not wanted:
                raise DamagedFileError("not a PGN file", "this archive or document has no .pgn file in it")
            # Members can overlap, so the sizes that they claim could add up to more than the file has.
            room = file.seek(0, io.SEEK_END) if depth == 0 else 0
            for entry in wanted:
                self._count_packed(min(entry.compress_size, max(0, room - self._packed)))
                if entry.flag_bits & 1:
                    raise DamagedFileError("damaged file", "the archive needs a password, so unpack it first")
                with archive.open(entry) as member:
                    content = Stream(cast(io.BufferedIOBase, member).read1, self._count_unpacked)
                    yield from self._open(f"{name}/{entry.filename}", content, depth + 1)

    @contextmanager
    def _seekable(self, stream: Stream, depth: int) -> Iterator[IO[bytes]]:
        """A zip's index is at its end."""
        if depth == 0 and self._file.seekable():
            yield self._file
            return
        with tempfile.TemporaryFile() as copy:
            while block := stream.read(MEGABYTE):
                copy.write(block)
                if copy.tell() > MAX_ZIP_COPY_BYTES:
                    raise DamagedFileError(
                        "too large", f"a zip of over {MAX_ZIP_COPY_BYTES >> 30} GB must be a file of its own"
                    )
            yield copy

    def _open_tar(self, name: str, stream: Stream, depth: int) -> Iterator[Member]:
        import tarfile

        with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r|") as archive:
            for entry in archive:
                if entry.isfile() and is_game_file(entry.name) and (member := archive.extractfile(entry)):
                    content = Stream(member.read, self._count_unpacked)
                    yield from self._open(f"{name}/{entry.name}", content, depth + 1)
                    if content.failure:
                        return


def _decompressor(head: bytes, stream: Stream) -> Callable[[int], bytes] | None:
    if head.startswith(b"\x1f\x8b"):
        import gzip

        return gzip.GzipFile(fileobj=stream).read1
    if re.match(rb"BZh[1-9]", head):
        import bz2

        return bz2.BZ2File(cast(IO[bytes], stream)).read1
    if head.startswith(b"\xfd7zXZ\0"):
        import lzma

        return lzma.LZMAFile(cast(IO[bytes], stream)).read1
    # pzstd, which packs the Lichess database, begins with a skippable frame.
    if re.match(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", head):
        blocks = (block[at : at + _BLOCK] for block in _zstd_blocks(stream) for at in range(0, len(block), _BLOCK))
        return lambda _size: next(blocks, b"")
    return None


def _zstd_blocks(stream: Stream) -> Iterator[bytes]:
    """zstandard's own stream reader takes a file that is cut short for a whole one."""
    import zstandard

    decompressor = zstandard.ZstdDecompressor(max_window_size=MAX_UNPACKING_MEMORY)
    frame = None
    # Four bytes can unpack to 128 kB, so small bites keep each block under 16 MB.
    while packed := stream.read(512):
        while packed:
            frame = frame or decompressor.decompressobj()
            try:
                block = frame.decompress(packed)
            except zstandard.ZstdError as error:
                if "too much memory" not in str(error):
                    raise
                window = f"a window of over {MAX_UNPACKING_MEMORY // MEGABYTE} MB"
                advice = "unpack it first, with zstd -d --long=31"
                raise DamagedFileError("too large", f"the archive was packed with {window}, so {advice}") from error
            if block:
                yield block
            packed, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    if frame:
        raise EOFError


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except DamagedFileError:
        raise
    except EOFError as error:
        raise DamagedFileError("truncated", "the archive is cut short") from error
    except _failures() as error:
        reason = str(error) or "out of memory"
        raise DamagedFileError("damaged file", f"the rest cannot be read ({reason})") from error


def _failures() -> tuple[type[Exception], ...]:
    """Every library has its own. They are imported only once something has failed."""
    import lzma
    import tarfile
    import zipfile

    import zstandard

    libraries = (zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zstandard.ZstdError)
    return (OSError, ValueError, NotImplementedError, OverflowError, MemoryError, *libraries)
