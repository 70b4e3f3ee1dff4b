"""Shares the clock out among the moves, and decides when a search has thought enough."""

import math
import threading
from dataclasses import dataclass

from marla.kernel.search.control import Control
from marla.player.limits import Limits

HORIZON = 22
"""A move may use this share of the clock: as though so many moves were left."""
INCREMENT_SHARE = 0.65
OVERRUN = 4.5
"""How many times its usual share a hard move may take."""
MOST_OF_CLOCK = 0.5
RESERVE = 25
"""So many moves' overhead is kept on the clock where the increment allows, against a busy machine's pauses."""
PROBING_SHARE = 0.6
"""Of the most that a move may take, what the tablebases may. The rest is for the search."""
SHORT_SECONDS = 0.04
"""With less for a move, asking the whole rulebook at the root would take more than a fiftieth of it."""


@dataclass(frozen=True)
class Allowance:
    """Seconds for one move."""

    usual: float
    """No new iteration starts after this, once it is scaled by how hard the move seems."""
    most: float


def allowance(limits: Limits, overhead: float) -> Allowance:
    fixed = math.inf if limits.seconds is None else limits.seconds
    if limits.clock is None:
        return Allowance(math.inf, fixed)
    spare = max(0.0, limits.clock.remaining - overhead)
    moves = min(HORIZON, limits.clock.moves_to_go or HORIZON)
    share = (spare - RESERVE * overhead) / (moves + 1) + INCREMENT_SHARE * max(0.0, limits.clock.increment)
    usual = max(share, spare / (6 * moves))
    most = min(OVERRUN * usual, MOST_OF_CLOCK * spare, fixed)
    return Allowance(min(usual, most), most)


def difficulty(effort_on_best: float, stable_iterations: int, centipawns_lost: int) -> float:
    """Scales the usual time: up when other moves are hard to refute, the best one changes or the score falls."""
    rivalry = 1.9 - 1.45 * effort_on_best
    doubt = max(0.8, 1.3 - 0.1 * stable_iterations)
    worry = min(1.5, max(0.9, 1 + centipawns_lost / 100))
    return rivalry * doubt * worry


class Timekeeper:
    """The clock of one search, running from now. Any thread may call `stop` or `ponderhit`, however early.

    An `infinite` search gives no answer before `stop`, and one that is `pondering` none before either.
    """

    def __init__(self, limits: Limits, *, pondering: bool = False, infinite: bool = False) -> None:
        self.limits = limits
        self.control = Control(limits.cpu_time)
        self._pondering, self.is_infinite = pondering, infinite
        self._allowance: Allowance | None = None
        self._clock_started = self._thinking_started = 0.0
        self._has_thought_enough = False
        self._lock = threading.Lock()
        self._may_answer = threading.Event()
        if not (pondering or infinite):
            self._may_answer.set()

    @property
    def is_open_ended(self) -> bool:
        return not (self._may_answer.is_set() and self.limits.is_bounded)

    @property
    def is_short(self) -> bool:
        return self._allowance is not None and min(self._allowance.usual, self._allowance.most) < SHORT_SECONDS

    def stop(self) -> None:
        self.control.stop()
        self._may_answer.set()

    def ponderhit(self) -> None:
        with self._lock:
            if self._pondering:
                self._pondering, self._clock_started = False, self.control.elapsed()
                self._set_deadline()
                if self._has_thought_enough:
                    self.control.stop()
                if not self.is_infinite:
                    self._may_answer.set()

    def begin(self, overhead: float) -> None:
        with self._lock:
            self._allowance = Allowance(math.inf, math.inf) if self.is_infinite else allowance(self.limits, overhead)
            self._set_deadline()

    def allows_probing(self) -> bool:
        with self._lock:
            most = self._allowance.most if self._allowance and not self._pondering else math.inf
            return not self.control.stopped and self.control.elapsed() < self._clock_started + PROBING_SHARE * most

    def begin_thinking(self) -> None:
        """Time spent in the tablebases is not taken from the search's usual share. The deadline stands."""
        self._thinking_started = self.control.elapsed()

    def allows_more(self, difficulty: float) -> bool:
        """Whether to start another iteration. Time spent pondering counts as thought, though not on the clock."""
        with self._lock:
            usual = self._allowance.usual if self._allowance else math.inf
            thought = self.control.elapsed() - self._thinking_started
            self._has_thought_enough = usual < math.inf and thought >= usual * difficulty
            return not self.control.stopped and (self._pondering or not self._has_thought_enough)

    def wait_for_leave(self) -> None:
        self._may_answer.wait()

    def _set_deadline(self) -> None:
        if self._allowance and not self._pondering:
            self.control.stop_at(self._clock_started + self._allowance.most)
