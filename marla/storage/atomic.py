"""Writes that leave the old file or the new one, whole, whatever happens midway."""

import io
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from marla.errors import InputError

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
