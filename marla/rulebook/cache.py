"""Work that need not be done twice: what is in the user's cache folder, and what was built with the package.

Everything here is plain data. Whatever is missing or damaged is simply worked out again.
"""

import hashlib
import json
import os
import zlib
from collections import UserDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import platformdirs

from marla.errors import InputError
from marla.files import write_bytes
from marla.kernel.operations import OPERATIONS
from marla.language.syntax.grammar import grammar_version
from marla.resources import shipped
from marla.rulebook.locations import shipped_folder

MOST_CACHED_BYTES = 256 << 20
MOST_CACHED_FILES = 4_000
MOST_PARSES_KEPT = 10_000
_FOLDER = "rulebooks"
_recording: dict[str, bytes] | None = None


def digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="surrogatepass"), digest_size=12).hexdigest()


def to_json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


def from_json(stored: bytes) -> dict[str, Any]:
    try:
        data = json.loads(stored)
    except ValueError:
        return {}
    return data if isinstance(data, dict) else {}


def cache_folder() -> Path:
    """Holds only what can be worked out again."""
    return platformdirs.user_cache_path("marla", appauthor=False)


def read_cache(name: str) -> bytes | None:
    """Gives what `write_cache` stored, or None if it is missing or damaged."""
    with suppress(OSError):
        stored = (cache_folder() / name).read_bytes()
        if stored == _with_checksum(name, stored[4:]):
            return stored[4:]
    return None


def write_cache(name: str, data: bytes) -> None:
    """Stores `data` if it can. A cache that cannot be written costs only time."""
    path = cache_folder() / name
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, _with_checksum(name, data))


def _with_checksum(name: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(4, "big") + data


def prebuilt_folder() -> Path:
    return shipped_folder() / "prebuilt"


@cache
def code_version() -> str:
    """Changes with any of the code that reads or compiles a sentence."""
    package = Path(__file__).parents[1]
    sources = [*sorted(shipped("grammars").glob("*.lark")), package / "kernel" / "tables.py"]
    for floor in ("language", "compiler", "rulebook"):
        sources += sorted((package / floor).rglob("*.py"))
    return digest(repr(OPERATIONS), *(path.read_text(encoding="utf-8") for path in sources))


def copies(name: str) -> Iterator[bytes]:
    """Each whole copy that is stored under the name, the user's first."""
    if _recording is not None:
        if data := _recording.get(name) or _prebuilt_copy(name):
            yield _recording.setdefault(name, data)
        return
    if data := read_cache(f"{_FOLDER}/{name}"):
        yield data
    if data := _prebuilt_copy(name):
        yield data


def _prebuilt_copy(name: str) -> bytes | None:
    try:
        return zlib.decompress((prebuilt_folder() / name).read_bytes())
    except (OSError, zlib.error):
        return None


def keep(name: str, data: bytes) -> None:
    if _recording is not None:
        _recording[name] = data
        return
    _make_room(cache_folder() / _FOLDER)
    write_cache(f"{_FOLDER}/{name}", data)


@contextmanager
def recording() -> Iterator[dict[str, bytes]]:
    """Collects all that is fetched or kept, and leaves the user's cache alone."""
    global _recording
    _recording = {}
    try:
        yield _recording
    finally:
        _recording = None


@cache
def _make_room(folder: Path) -> None:
    """Once a run, drops the files that have gone longest unused until the rest fit."""
    with suppress(OSError):
        files = sorted(os.scandir(folder), key=lambda file: -max(file.stat().st_atime, file.stat().st_mtime))
        size = 0
        for count, file in enumerate(files):
            size += file.stat().st_size
            if count >= MOST_CACHED_FILES or size > MOST_CACHED_BYTES:
                os.unlink(file)


class Parses(UserDict[str, Any]):
    """The parser's cache, which serves every rulebook. A run needs few parses, so each stays text until then."""

    def __init__(self) -> None:
        super().__init__()
        self._name = f"parses-{digest(grammar_version())}"
        for stored in copies(self._name):
            self.data |= from_json(stored)
        self._saved = len(self.data)

    def __getitem__(self, key: str) -> Any:
        return json.loads(self.data[key])

    def __setitem__(self, key: str, parse: Any) -> None:
        self.data[key] = to_json(parse).decode()

    def save(self) -> None:
        if len(self.data) > self._saved:
            self._saved = len(self.data)
            newest = islice(self.data.items(), max(0, self._saved - MOST_PARSES_KEPT), None)
            keep(self._name, to_json(dict(newest)))


@cache
def shared_parses() -> Parses:
    return Parses()
