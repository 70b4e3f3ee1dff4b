"""Time management: divides the clock among the moves, and decides when a search has thought enough."""

import math
import threading
from dataclasses import dataclass

from marla.kernel.search.searcher import Control
from marla.player.limits import Limits


class TimeTuning:
    """Every tuned number of time management."""

    MOVE_HORIZON = 22  # the clock is divided as though so many moves were left
    INCREMENT_SHARE = 0.65  # of the increment, what a move may use
    RESERVE = 25  # so many moves' overhead stays on the clock, against a busy machine's pauses
    LEAST_SHARE_DIVISOR = 6  # whatever the reserve, a move gets an even share of the clock divided by this
    MAXIMUM_RATIO = 4.5  # of a move's maximum time to its optimum
    MOST_OF_CLOCK = 0.5  # the largest share of the clock for one move
    PROBING_SHARE = 0.6  # of the maximum time, what the tablebases may take
    COSTING_SHARE = 0.2  # of a move's time, after which the search for what a rule costs starts no iteration
    SHORT_SECONDS = 0.04  # with less, asking the whole rulebook at the root would take over a fiftieth of the time
    # The optimum is scaled by three factors: the best move's share of the nodes, its stability, and a falling score.
    EFFORT_BASE, EFFORT_SLOPE = 1.9, 1.45
    STABILITY_BASE, STABILITY_SLOPE, STABILITY_LEAST = 1.3, 0.1, 0.8
    FALL_CENTIPAWNS, FALL_LEAST, FALL_MOST = 100, 0.9, 1.5
    FALL_ITERATIONS = 3  # over which the fall is measured


@dataclass(frozen=True)
class Allowance:
    """The seconds for one move."""

    optimum: float
    """No new iteration starts after this, once it is scaled by how hard the move seems."""
    maximum: float


def allowance(limits: Limits, overhead: float) -> Allowance:
    fixed = math.inf if limits.seconds is None else limits.seconds
    if limits.clock is None:
        return Allowance(math.inf, fixed)
    spare, increment = max(0.0, limits.clock.remaining - overhead), max(0.0, limits.clock.increment)
    moves = min(TimeTuning.MOVE_HORIZON, limits.clock.moves_to_go or TimeTuning.MOVE_HORIZON)
    share = (spare - TimeTuning.RESERVE * overhead) / (moves + 1) + TimeTuning.INCREMENT_SHARE * increment
    optimum = max(share, spare / (TimeTuning.LEAST_SHARE_DIVISOR * moves))
    maximum = min(TimeTuning.MAXIMUM_RATIO * optimum, TimeTuning.MOST_OF_CLOCK * spare, fixed)
    return Allowance(min(optimum, maximum), maximum)


def difficulty(effort_on_best: float, stable_iterations: int, centipawns_lost: int) -> float:
    """Scales the optimum time: up when other moves are hard to refute, the best one changes or the score falls."""
    effort = TimeTuning.EFFORT_BASE - TimeTuning.EFFORT_SLOPE * effort_on_best
    instability = TimeTuning.STABILITY_BASE - TimeTuning.STABILITY_SLOPE * stable_iterations
    fall = min(TimeTuning.FALL_MOST, max(TimeTuning.FALL_LEAST, 1 + centipawns_lost / TimeTuning.FALL_CENTIPAWNS))
    return effort * max(TimeTuning.STABILITY_LEAST, instability) * fall


class Timekeeper:
    """The clock of one search, running from now. Any thread may call `stop` or `ponderhit`, however early.

    An `infinite` search gives no answer before `stop`, and one that is `pondering` none before either.
    """

    def __init__(self, limits: Limits, *, pondering: bool = False, infinite: bool = False) -> None:
        self.limits = limits
        self.control = Control(limits.cpu_time)
        self._pondering, self.is_infinite = pondering, infinite
        self._allowance = Allowance(math.inf, math.inf)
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
        return min(self._allowance.optimum, self._allowance.maximum) < TimeTuning.SHORT_SECONDS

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
            if not self.is_infinite:
                self._allowance = allowance(self.limits, overhead)
            self._set_deadline()

    def allows_probing(self) -> bool:
        with self._lock:
            most = math.inf if self._pondering else TimeTuning.PROBING_SHARE * self._allowance.maximum
            return not self.control.stopped and self.control.elapsed() < self._clock_started + most

    def allows_costing(self) -> bool:
        with self._lock:
            usual = min(self._allowance.optimum, self._allowance.maximum)
            return self.control.elapsed() < TimeTuning.COSTING_SHARE * usual

    def begin_thinking(self) -> None:
        """Time spent in the tablebases is not taken from the search's optimum time. The deadline stands."""
        self._thinking_started = self.control.elapsed()

    def allows_more(self, difficulty: float) -> bool:
        """Whether to start another iteration. Time spent pondering counts as thought, though not on the clock."""
        with self._lock:
            optimum = self._allowance.optimum
            thought = self.control.elapsed() - self._thinking_started
            self._has_thought_enough = optimum < math.inf and thought >= optimum * difficulty
            return not self.control.stopped and (self._pondering or not self._has_thought_enough)

    def wait_until_may_answer(self) -> None:
        self._may_answer.wait()

    def _set_deadline(self) -> None:
        if not self._pondering:
            self.control.stop_at(self._clock_started + self._allowance.maximum)
