"""A list that spills to disk."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO, Protocol, TypeVar

from marla.errors import InputError


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Item = TypeVar("Item", bound=Sized)


class SpillList(Sequence[Item]):
    """Items that do not fit in memory go to an unnamed file, so nothing is left behind however the run ends."""

    def __init__(self, bytes_in_memory: int) -> None:
        self._room = bytes_in_memory
        self._items: list[Item | int] = []  # or its offset in the file
        self._file: BinaryIO | None = None

    def append(self, item: Item) -> None:
        self._room -= item.nbytes
        try:
            self._items.append(item if self._room >= 0 else self._write(item))
        except OSError as error:
            advice = "Set TMPDIR to a folder with more room."
            raise InputError(f"A temporary file could not be written: {error.strerror}. {advice}") from error

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, number: int) -> Item:  # type: ignore[override]  # no slices
        stored = self._items[number]
        if not isinstance(stored, int):
            return stored
        assert self._file
        self._file.seek(stored)
        item: Item = pickle.load(self._file)
        return item

    def _write(self, item: Item) -> int:
        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, _discard, self._file)
        offset = self._file.seek(0, os.SEEK_END)
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._file.flush()
        return offset


def _discard(file: BinaryIO) -> None:
    with suppress(OSError):  # on a full disk, closing tries to write again
        file.close()
