"""Where the work on each pack of games is done: here, on threads. `cluster` does the same on Dask's workers."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any, TypeVar

from marla.cores import usable_cores

Result = TypeVar("Result")

MOST_TASKS_AHEAD = 12  # each holds memory, so more cores than this are not used
_thread = threading.local()


def check_halt() -> None:
    """Long tasks call this often, so that Ctrl-C need not wait for them."""
    if getattr(_thread, "halt", None) and _thread.halt.is_set():
        raise CancelledError


class Workers:
    """A task's first argument may be an earlier task's future, which then stands for its result."""

    tasks_ahead = 1

    def submit(self, task: Callable[..., Result], subject: Any, *arguments: Any) -> Future[Result]:
        raise NotImplementedError

    def result(self, future: Future[Result]) -> Result:
        return future.result()

    def map(self, task: Callable[..., Result], subjects: Iterable[Any], *arguments: Any) -> Iterator[Result]:
        """In order, so that a sum of the results does not depend on how many workers there are."""
        pending: deque[Future[Result]] = deque()
        for subject in subjects:
            pending.append(self.submit(task, subject, *arguments))
            if len(pending) > self.tasks_ahead:
                yield self.result(pending.popleft())
        while pending:
            yield self.result(pending.popleft())


class _Threads(Workers):
    def __init__(self, jobs: int) -> None:
        self.tasks_ahead = min(2 * jobs, MOST_TASKS_AHEAD)
        self._halt = threading.Event()
        self._pool = ThreadPoolExecutor(min(jobs, MOST_TASKS_AHEAD), initializer=self._begin_thread)

    def submit(self, task: Callable[..., Result], subject: Any, *arguments: Any) -> Future[Result]:
        return self._pool.submit(lambda: task(subject.result() if isinstance(subject, Future) else subject, *arguments))

    def close(self) -> None:
        self._halt.set()
        self._pool.shutdown(cancel_futures=True)

    def _begin_thread(self) -> None:
        _thread.halt = self._halt


@contextmanager
def hire(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    if scheduler is not None:
        from marla.learning.cluster import Cluster

        with closing(Cluster(scheduler)) as cluster:
            yield cluster
    else:
        with closing(_Threads(jobs or usable_cores())) as threads:
            yield threads
