"""Ends a command without losing work when its pipe is closed, its terminal hangs up, or it gets SIGTERM."""

import errno
import io
import math
import os
import select
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import click

ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
SECONDS_TO_SAVE = 5
"""A shell passes a hang-up on and `timeout` signals twice, so a signal that follows another so soon is the same one."""

# These are run for more than what they print: a changed rulebook, or an exit status.
_ALWAYS_FINISHED = ("teach", "forget", "train", "check")
_STANDARD_STREAMS = (None, "-", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2")
# Windows reports a closed pipe as an invalid argument.
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def is_reader_gone() -> bool:
    """Whether standard output is a pipe that nobody reads. Windows cannot tell, so there the answer is yes."""
    if sys.platform == "win32":
        return True
    watcher = select.poll()
    watcher.register(1, 0)
    return bool(watcher.poll(0))


def _must_finish() -> bool:
    context = click.get_current_context(silent=True)
    # With no command running, all that is left to print is how it ended.
    if context is None:
        return threading.current_thread() is threading.main_thread()
    writes_a_file = context.params.get("output") not in _STANDARD_STREAMS or bool(context.params.get("adopt"))
    return writes_a_file or context.parent is None or context.command.name in _ALWAYS_FINISHED


class _StandardStream(io.FileIO):
    """Standard output or error. Once its reader has left it drops what it is given, and may stop the command."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._is_terminal = self.isatty()
        self._carries_results = descriptor == 1 or _shares_standard_output(descriptor)

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            is_hung_up = self._is_terminal and error.errno == errno.EIO
            if not is_hung_up and error.errno not in _CLOSED_PIPE:
                raise
            if is_hung_up or not self._carries_results or _must_finish():
                return len(data)
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error


def _shares_standard_output(descriptor: int) -> bool:
    try:
        return os.path.sameopenfile(descriptor, 1)
    except OSError:
        return False


def tolerating_closed_pipe(stream: TextIO) -> TextIO:
    """The standard stream, made to raise BrokenPipeError only in a command that does nothing but print."""
    if not isinstance(stream, io.TextIOWrapper) or type(getattr(stream.buffer, "raw", stream.buffer)) is not io.FileIO:
        return stream  # such as a Windows console
    stream.flush()
    buffer = io.BufferedWriter(_StandardStream(stream.fileno()))
    by_line = stream.line_buffering or stream.write_through
    return io.TextIOWrapper(buffer, stream.encoding, stream.errors, line_buffering=by_line)


@contextmanager
def ending_as_by_ctrl_c() -> Iterator[None]:
    """A hang-up or SIGTERM raises KeyboardInterrupt, so that what is finished is kept. The exit status names it."""
    process, received, when = os.getpid(), 0, -math.inf

    def interrupt(number: int, frame: object) -> None:
        nonlocal received, when
        if os.getpid() != process:  # a forked worker, which has nothing to keep
            os._exit(128 + number)
        if time.monotonic() - when > SECONDS_TO_SAVE:
            received, when = number, time.monotonic()
            raise KeyboardInterrupt

    # What `nohup` has set to be ignored stays so.
    numbers = [number for number in ENDING_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    for number in numbers:
        signal.signal(number, interrupt)
    try:
        yield
    except KeyboardInterrupt:
        if not received:
            raise
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
    if received:
        sys.exit(128 + received)
