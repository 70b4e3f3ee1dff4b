"""One writer at a time. The system releases a lock when its holder dies, so none goes stale."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from marla.errors import InputError
from marla.storage.atomic import check_writable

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
