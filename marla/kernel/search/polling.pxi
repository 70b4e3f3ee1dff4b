"""Looks at the clock about every tenth of a millisecond, however expensive the rulebook makes a node."""


cdef inline bint must_stop(Worker *worker) noexcept nogil:
    if worker.nodes >= worker.next_poll:
        poll(worker)
    return worker.bounds.stopped


cdef double POLL_SECONDS = 1e-4
cdef double SIGNAL_SECONDS = 0.05
cdef int LONGEST_INTERVAL = 128  # nodes


cdef void run_signal_handlers(Worker *worker) noexcept with gil:
    """Ctrl-C must reach a search on the main thread. Its exception waits until the search has unwound."""
    try:
        PyErr_CheckSignals()
    except BaseException as error:
        (<object>worker.owner).interruption = error
        worker.bounds.stopped = True


cdef void poll(Worker *worker) noexcept nogil:
    cdef double now = read_clock(worker.bounds)
    if now >= worker.bounds.deadline or worker.nodes >= worker.bounds.nodes:
        worker.bounds.stopped = True
    if now >= worker.signals_due:
        worker.signals_due = now + SIGNAL_SECONDS
        run_signal_handlers(worker)
    if now - worker.polled_at < POLL_SECONDS:
        worker.poll_interval = min(2 * worker.poll_interval, LONGEST_INTERVAL)
    else:
        worker.poll_interval = max(1, <int>(worker.poll_interval * POLL_SECONDS / (now - worker.polled_at)))
    worker.polled_at = now
    worker.next_poll = min(worker.nodes + worker.poll_interval, worker.bounds.nodes)
