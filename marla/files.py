"""Reading text, writing atomically, locks, and the user's folders."""

import codecs
import io
import os
import re
import secrets
import shutil
import sys
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

import platformdirs

from marla.errors import InputError

MEGABYTE = 1 << 20
MAX_TEXT_BYTES = 8 * MEGABYTE
STANDARD_INPUT = "-"

# UTF-32's marks begin like UTF-16's, so they come first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_DOCUMENTS = {
    b"{\\rtf": "an RTF document",
    b"PK\x03\x04": "a Word document or a zip archive",
    b"\xd0\xcf\x11\xe0": "a Word document",
    b"%PDF-": "a PDF document",
}
# Python's codec refuses the five bytes that Windows-1252 leaves unassigned. Windows reads them as Latin-1.
_WINDOWS_1252 = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)}
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x0b", "\x0c", "\x85", "\u2028", "\u2029")


def wide_encoding(head: bytes) -> str | None:
    """Names the UTF-16 or UTF-32 codec of text that begins with `head`, with a byte order mark or without."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    # Text that is mostly ASCII has a zero in one half of most of its 16-bit units, and seldom in the other.
    even, odd = head[0:512:2], head[1:512:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) * 2 > len(high) > 1 and low.count(0) * 8 < len(low):
            return encoding
    return None


def decode_narrow(data: bytes) -> str:
    """Reads UTF-8, and Windows-1252 on the lines that are not UTF-8: files get pasted together."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return "".join(map(_decode_line, data.splitlines(keepends=True)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.removeprefix(codecs.BOM_UTF8).decode("latin-1").translate(_WINDOWS_1252)


def unify_line_ends(text: str) -> str:
    for line_end in _LINE_ENDS:
        if line_end[0] in text:
            text = text.replace(line_end, "\n")
    return text


def document_kind(head: bytes) -> str | None:
    """Names the word processor's format that a file was saved in by mistake."""
    return next((kind for signature, kind in _DOCUMENTS.items() if head.startswith(signature)), None)


def decode(data: bytes, name: str = "the text") -> str:
    """Turns a file's bytes into text with `\\n` line ends and no byte order mark. Its typography is kept."""
    if kind := document_kind(data):
        raise InputError(f"{name} is {kind}. Save it as plain text.")
    encoding = wide_encoding(data)
    try:
        text = data.decode(encoding) if encoding else decode_narrow(data)
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is cut short or damaged: it is not whole {encoding} text.") from error
    # C programs leave a zero at the end of a line, and DOS a Ctrl-Z at the end of a file.
    text = unify_line_ends(text).replace(" \0\n", "\n").replace("\0\n", "\n").lstrip("\ufeff").removesuffix("\x1a")
    if "\0" in text:
        raise InputError(f"{name} is not a text file.")
    return text


def display_name(path: Path | str) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_text(path: Path | str, limit: int = MAX_TEXT_BYTES) -> str:
    """Decodes a file of at most `limit` bytes. The string `-` is standard input."""
    name = display_name(path)
    try:
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        # Windows says of a folder that permission is denied.
        cause = "Is a directory" if os.path.isdir(path) else error.strerror
        raise InputError(f"Cannot read {name}: {cause}.") from error
    if len(data) > limit:
        raise InputError(f"{name} is too large: the limit is {limit / MEGABYTE:g} MB.")
    return decode(data, name)


STANDARD_OUTPUT = "-"

_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)")
_KINDS = {".maxims": "a rulebook", ".weights": "a file of weights", ".pgn": "a file of games", ".epd": "a test suite"}
_DRAFT_SUFFIX = ".marla-draft"
_ABANDONED_AFTER_SECONDS = 24 * 60 * 60


def write_bytes(path: Path | str, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_text(path: Path | str, text: str) -> None:
    with replacing_text(path) as file:
        file.write(text)


@contextmanager
def replacing_text(path: Path | str) -> Iterator[TextIO]:
    """Like `replacing`, for UTF-8 text."""
    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", errors="replace", newline="\n", write_through=True)
        try:
            yield text
        finally:
            text.detach()


@contextmanager
def replacing(path: Path | str) -> Iterator[BinaryIO]:
    """Gives a draft to write, which takes the place of `path` only if the block ends without an exception."""
    check_writable(path)
    try:
        if _is_standard_output(path):
            sys.stdout.flush()
            yield sys.stdout.buffer
        elif is_stream(path):
            with open(path, "ab") as file:
                yield file
        else:
            with _drafting(Path(os.path.realpath(path))) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def check_writable(path: Path | str) -> None:
    """Fails now if writing `path` is bound to fail, so that long work is not done in vain."""
    if is_stream(path):
        return
    target = Path(os.path.realpath(path))
    if os.path.isdir(target):
        cause = "it is a folder"
    elif not os.path.isdir(target.parent):
        cause = f"there is no folder {target.parent}"
    elif os.path.exists(target) and not os.access(target, os.W_OK):
        cause = "it is read-only"
    elif not os.access(target.parent, os.W_OK | os.X_OK):
        cause = "its folder is read-only"
    else:
        return
    raise InputError(f"Cannot write {path}: {cause}.")


def check_output(output: Path | str, inputs: Iterable[Path | str] = (), kind: str | None = None) -> None:
    """Refuses an output that cannot be written, or that is one of the inputs under any name.

    `kind` is the usual suffix of what will be written. It may not replace a file that is named as another kind.
    """
    if output == STANDARD_OUTPUT:
        return
    for source in inputs:
        if os.path.isfile(output) and _is_same_file(output, source):
            raise InputError(f"The output {output} is also an input, and would be lost. Choose another name.")
    if kind and os.path.isfile(output) and os.path.getsize(output):
        for suffix in (*Path(output).suffixes[-2:], *Path(os.path.realpath(output)).suffixes[-2:]):
            if suffix.lower() in _KINDS.keys() - {kind}:
                raise InputError(f"{output} is {_KINDS[suffix.lower()]}, and would be lost. Choose another name.")
    check_writable(output)


def _is_same_file(output: Path | str, source: Path | str) -> bool:
    try:
        return os.path.samestat(os.stat(output), os.fstat(0) if source == "-" else os.stat(source))
    except OSError:
        return False


def _is_standard_output(path: Path | str) -> bool:
    """Windows has no /dev/stdout to open."""
    return path == STANDARD_OUTPUT or (sys.platform == "win32" and Path(path).as_posix() == "/dev/stdout")


def is_stream(path: Path | str) -> bool:
    """A pipe, a device or whatever standard output leads to is added to, and never replaced."""
    if _is_standard_output(path) or _DESCRIPTOR.fullmatch(str(path)):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


@contextmanager
def _drafting(target: Path) -> Iterator[BinaryIO]:
    _sweep_abandoned_drafts(target.parent)
    draft = _draft_beside(target)
    try:
        with open(draft, "xb") as file:
            _copy_permissions(target, draft)
            yield file
            _sync(file)
        if target.exists() and target.stat().st_nlink > 1:
            _replace_keeping_hard_links(draft, target)
        else:
            os.replace(draft, target)
        _sync_folder(target.parent)
    finally:
        draft.unlink(missing_ok=True)


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".{secrets.token_hex(6)}{_DRAFT_SUFFIX}")


def _sweep_abandoned_drafts(folder: Path) -> None:
    """A killed writer cannot remove its draft, so a later one does."""
    for draft in folder.glob(f".*{_DRAFT_SUFFIX}"):
        with suppress(OSError):
            if time.time() - draft.stat().st_ctime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()


def _copy_permissions(target: Path, draft: Path) -> None:
    if not target.exists():
        return
    old = target.stat()
    if hasattr(os, "chown"):
        # Only root may give a file away, but its group can be kept by any member.
        for owner in (-1, old.st_uid):
            with suppress(OSError):
                os.chown(draft, owner, old.st_gid)
    # Some file systems have no permissions to keep.
    with suppress(OSError):
        shutil.copystat(target, draft)
        os.utime(draft)


def _replace_keeping_hard_links(draft: Path, target: Path) -> None:
    """The draft stands in for the shared file while that is rewritten, so `target` is whole at every moment."""
    content = draft.read_bytes()
    shared = _draft_beside(target)
    os.link(target, shared)
    try:
        os.replace(draft, target)
        _sync_folder(target.parent)
        _overwrite(shared, content)
    finally:
        os.replace(shared, target)
        # Renaming one link onto another link of the same file does nothing.
        shared.unlink(missing_ok=True)


def _overwrite(path: Path, content: bytes) -> None:
    size = path.stat().st_size
    try:
        # Growing first means that a full disk is met before any old byte has changed.
        with open(path, "ab") as file:
            file.write(content[size:])
            _sync(file)
    except OSError:
        os.truncate(path, size)
        raise
    with open(path, "r+b") as file:
        file.write(content)
        file.truncate()
        _sync(file)


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    """Makes a rename outlast a power cut. Windows and some network file systems cannot."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def data_folder(*, create: bool = False) -> Path:
    """Holds the user's own rulebook and saved game."""
    folder = platformdirs.user_data_path("marla", appauthor=False)
    if create:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot create {folder}: {error.strerror}.") from error
    return folder


def cache_folder() -> Path:
    """Holds only what can be worked out again."""
    return platformdirs.user_cache_path("marla", appauthor=False)


def read_cache(name: str) -> bytes | None:
    """Gives what `write_cache` stored, or None if it is missing or damaged."""
    try:
        stored = (cache_folder() / name).read_bytes()
    except OSError:
        return None
    checksum, data = stored[:4], stored[4:]
    return data if checksum == _checksum(name, data) else None


def write_cache(name: str, data: bytes) -> None:
    """Stores `data` if it can. A cache that cannot be written costs only time."""
    path = cache_folder() / name
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, _checksum(name, data) + data)


def _checksum(name: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(4, "big")


PATIENCE_SECONDS = 60.0


@contextmanager
def locked(path: Path | str, patience: float = PATIENCE_SECONDS) -> Iterator[None]:
    """Holds the lock on `path`, under whatever name, for a read, change and write. A thread may nest it."""
    from filelock import FileLock, Timeout

    check_writable(path)
    target = Path(os.path.realpath(path))
    lock = FileLock(target.with_name(f".{target.name}.lock"), is_singleton=True)
    try:
        lock.acquire(timeout=patience)
    except Timeout as error:
        raise InputError(f"Another program is still changing {path} after {patience:g} seconds.") from error
    except OSError as error:
        raise InputError(f"Cannot lock {path}: {error.strerror or error}.") from error
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            # A waiter that gets the lock on a removed file notices, and starts again.
            with suppress(OSError):
                os.unlink(lock.lock_file)
        lock.release()
