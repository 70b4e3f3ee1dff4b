"""Reading text, writing atomically, locks, and the user's folders."""

import codecs
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import chardet
import platformdirs
from boltons.fileutils import atomic_save

from marla.errors import InputError

MEGABYTE = 1 << 20
STANDARD_INPUT = STANDARD_OUTPUT = "-"

# Without this list, a short text with one accent may be taken for Cyrillic or Chinese.
_ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_DOCUMENTS = {
    b"{\\rtf": "an RTF document",
    b"PK\x03\x04": "a Word document or a zip archive",
    b"\xd0\xcf\x11\xe0": "a Word document",
    b"%PDF-": "a PDF document",
}
_KINDS = {".maxims": "a rulebook", ".weights": "a file of weights", ".pgn": "a file of games", ".epd": "a test suite"}
_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)")
_DAY_SECONDS = 24 * 60 * 60


def encoding_of(data: bytes) -> str:
    return chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"] or "utf-8"


def as_text(data: bytes) -> str:
    return data.decode(encoding_of(data), "replace")


def unify_line_ends(text: str) -> str:
    for line_end in ("\r\r\n", "\r\n", "\r", "\x0b", "\x0c", "\x85", "\u2028", "\u2029"):
        text = text.replace(line_end, "\n") if line_end[0] in text else text
    return text


def document_kind(head: bytes) -> str | None:
    return next((kind for signature, kind in _DOCUMENTS.items() if head.startswith(signature)), None)


def decode(data: bytes, name: str = "the text") -> str:
    """Turns a file's bytes into text with `\\n` line ends and no byte order mark. Its typography is kept."""
    if kind := document_kind(data):
        raise InputError(f"{name} is {kind}. Save it as plain text.")
    if (text := as_text(data)).endswith("\ufffd"):
        raise InputError(f"{name} is cut short or damaged: it ends inside a character.")
    # C programs leave a zero at the end of a line, and DOS a Ctrl-Z at the end of a file.
    text = unify_line_ends(text).replace(" \0\n", "\n").replace("\0\n", "\n").lstrip("\ufeff").removesuffix("\x1a")
    if "\0" in text:
        raise InputError(f"{name} is not a text file.")
    return text


def display_name(path: Path | str) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def reading(path: Path | str) -> Iterator[BinaryIO]:
    """Opens a file, or standard input for the string `-`."""
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open(path, "rb") as file:
            yield file
    except OSError as error:
        cause = "Is a directory" if os.path.isdir(path) else error.strerror  # Windows says "Permission denied"
        raise InputError(f"Cannot read {display_name(path)}: {cause}.") from error


def read_text(path: Path | str, limit: int = 8 * MEGABYTE) -> str:
    with reading(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{display_name(path)} is too large: the limit is {limit / MEGABYTE:g} MB.")
    return decode(data, display_name(path))


def write_bytes(path: Path | str, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_text(path: Path | str, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


@contextmanager
def replacing_text(path: Path | str) -> Iterator[TextIO]:
    with replacing(path) as file:
        yield cast(TextIO, codecs.getwriter("utf-8")(file, "replace"))


@contextmanager
def replacing(path: Path | str) -> Iterator[BinaryIO]:
    """Gives a draft to write, which takes the place of `path` only if the block ends without an exception."""
    check_writable(path)
    try:
        if path == STANDARD_OUTPUT or (sys.platform == "win32" and Path(path).as_posix() == "/dev/stdout"):
            sys.stdout.flush()
            yield sys.stdout.buffer
        else:
            with open(path, "ab") if is_stream(path) else _drafting(Path(os.path.realpath(path))) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def _drafting(target: Path) -> Iterator[BinaryIO]:
    for abandoned in target.parent.glob(".*.marla-draft"):  # by writers that were killed
        with suppress(OSError):
            if time.time() - abandoned.stat().st_ctime > _DAY_SECONDS:
                abandoned.unlink()
    draft, shared = (target.with_name(f".{os.urandom(6).hex()}.marla-draft") for _ in range(2))
    try:
        with atomic_save(str(target), part_file=draft.name) as file:
            yield file
            if target.exists():
                old = target.stat()
                for owner in (-1, old.st_uid):  # any member may keep the group, but only root the owner
                    with suppress(OSError, AttributeError):
                        os.chown(draft, owner, old.st_gid)
                if old.st_nlink > 1:
                    os.link(target, shared)
        with suppress(OSError), ExitStack() as stack:  # so that the rename outlasts a power cut, where it can
            stack.callback(os.close, folder := os.open(target.parent, os.O_RDONLY))
            os.fsync(folder)
        if shared.exists():
            _rewrite_hard_links(shared, target)
    finally:
        draft.unlink(missing_ok=True)
        shared.unlink(missing_ok=True)


def _rewrite_hard_links(shared: Path, target: Path) -> None:
    """Copies the new file into the old one, which has other names too, and puts that back in its place."""
    content, size = target.read_bytes(), shared.stat().st_size
    try:
        with open(shared, "ab") as file:  # growing first meets a full disk before any old byte has changed
            file.write(content[size:])
        with open(shared, "r+b") as file:
            file.truncate(size := file.write(content))
            os.fsync(file)
    finally:
        os.truncate(shared, size)
        os.replace(shared, target)


def is_stream(path: Path | str) -> bool:
    """A pipe, a device or whatever standard output leads to is added to, and never replaced."""
    is_special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return is_special or path == STANDARD_OUTPUT or bool(_DESCRIPTOR.fullmatch(Path(path).as_posix()))


def check_writable(path: Path | str) -> None:
    """Fails now if writing `path` is bound to fail, so that long work is not done in vain."""
    target = Path(os.path.realpath(path))
    for fails, cause in (
        (os.path.isdir(target), "it is a folder"),
        (not os.path.isdir(target.parent), f"there is no folder {target.parent}"),
        (os.path.exists(target) and not os.access(target, os.W_OK), "it is read-only"),
        (not os.access(target.parent, os.W_OK | os.X_OK), "its folder is read-only"),
    ):
        if fails and not is_stream(path):
            raise InputError(f"Cannot write {path}: {cause}.")


def check_output(output: Path | str, inputs: Iterable[Path | str] = (), kind: str | None = None) -> None:
    """Refuses an output that cannot be written, is an input, or has the suffix of another kind of file than `kind`."""
    if output != STANDARD_OUTPUT and os.path.isfile(output):
        for source in inputs:
            with suppress(OSError):
                if os.path.samestat(os.stat(output), os.stat(0 if source == STANDARD_INPUT else source)):
                    raise InputError(f"The output {output} is also an input, and would be lost. Choose another name.")
        for suffix in map(str.lower, Path(output).suffixes[-2:] + Path(os.path.realpath(output)).suffixes[-2:]):
            if kind and suffix in _KINDS.keys() - {kind} and os.path.getsize(output):
                raise InputError(f"{output} is {_KINDS[suffix]}, and would be lost. Choose another name.")
    check_writable(output)


def data_folder(*, create: bool = False) -> Path:
    """Holds the user's own rulebook and saved game."""
    folder = platformdirs.user_data_path("marla", appauthor=False)
    if create:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot create {folder}: {error.strerror}.") from error
    return folder


@contextmanager
def locked(path: Path | str, patience: float = 60) -> Iterator[None]:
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
