"""The user's own folders. Only a write creates them, so a read-only home stops nothing that reads."""

import zlib
from contextlib import suppress
from pathlib import Path

import platformdirs

from marla.errors import InputError
from marla.storage.atomic import write_bytes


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
