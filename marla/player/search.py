"""One search: iterative deepening on this thread, while any others fill the shared hash table (Lazy SMP)."""

import contextlib
import dataclasses
import threading
from collections.abc import Callable, Iterator

from marla.kernel.search.searcher import MAX_DEPTH, Searcher, moves_to_mate
from marla.player.choice import Branch, Choice, Variation
from marla.player.library import RootMoves
from marla.player.prover import MateProver
from marla.player.ranked import RankedSearch
from marla.player.scores import tree_of
from marla.player.timekeeper import Timekeeper, TimeTuning, difficulty

Progress = Callable[[Choice], object]

MATE_CONFIRMATION = 8
"""Plies searched beyond a mate's length, in case reductions hide a shorter one."""


class IterativeDeepening:
    """Runs searchers whose position and root moves have been set."""

    def __init__(
        self,
        searchers: list[Searcher],
        timekeeper: Timekeeper,
        lines: int,
        root_moves: RootMoves,
        prover: MateProver | None = None,
    ) -> None:
        self._prover = prover
        self._searchers = searchers
        self._main: Searcher | RankedSearch = searchers[0]
        if root_moves.ranks:
            self._main = RankedSearch(searchers[0], timekeeper.control, root_moves, lines)
        self._timekeeper = timekeeper
        self._lines = lines
        self._root_moves = root_moves
        self._iterations: list[Choice] = []
        self._tree: list[Branch] = []

    def run(self, depth: int | None, on_progress: Progress | None) -> None:
        with self._helpers() as start_helpers:
            for iteration in range(1, min(depth or MAX_DEPTH, MAX_DEPTH) + 1):
                if iteration == 2:  # on a crowded machine they could keep the main thread from finishing any iteration
                    start_helpers()
                self._main.deepen(iteration, self._lines)
                if self._timekeeper.control.stopped:
                    break
                self._tree = tree_of(self._main.trace())
                if self._prover:
                    self._prover.advance(iteration)
                self._iterations.append(choice := self.choice())
                if on_progress:
                    on_progress(choice)
                if self._is_settled(choice, depth) or not self._timekeeper.allows_more(self._difficulty()):
                    break

    def choice(self) -> Choice:
        found = self._main.variations(self._lines)
        variations = [Variation(line, score, moves_to_mate(score), depth) for line, score, depth in found]
        if self._prover and (mate := self._prover.mate) and mate.centipawns > variations[0].centipawns:
            others = [other for other in variations if other.move != mate.move]
            variations = [dataclasses.replace(mate, depth=variations[0].depth), *others][: self._lines]
        return Choice(
            **vars(variations[0]),
            variations=variations,
            nodes=sum(searcher.nodes for searcher in self._searchers),
            seconds=self._timekeeper.control.elapsed(),
            deepest_ply=self._searchers[0].deepest_ply,
            source=self._root_moves.source,
            tree=self._tree,
            broken_rules=self._root_moves.broken_rules,
        )

    @contextlib.contextmanager
    def _helpers(self) -> Iterator[Callable[[], None]]:
        threads = []

        def start() -> None:
            with contextlib.suppress(RuntimeError):  # the system has no more threads to give, and these will do
                for helper in self._searchers[1:]:
                    if self._timekeeper.allows_more(1.0):
                        thread = threading.Thread(target=helper.deepen_until_stopped, daemon=True)
                        thread.start()
                        threads.append(thread)

        try:
            yield start
        finally:
            self._timekeeper.control.stop()
            for thread in threads:
                thread.join()

    def _is_settled(self, choice: Choice, depth: int | None) -> bool:
        if self._root_moves.source == "book":
            return True
        wanted = self._timekeeper.limits.mate
        if wanted:
            return 0 < (choice.mate or 0) <= wanted or (self._prover is not None and self._prover.ruled_out >= wanted)
        if depth or self._lines > 1 or self._timekeeper.is_open_ended or choice.mate is None:
            return False
        is_proved = self._prover is not None and self._prover.mate is not None
        return is_proved or choice.depth >= 2 * abs(choice.mate) + MATE_CONFIRMATION

    def _difficulty(self) -> float:
        if self._main.root_move_count == 1:
            return 0.0
        latest, *earlier = reversed(self._iterations)
        stable = next((count for count, choice in enumerate(earlier) if choice.move != latest.move), len(earlier))
        lost = earlier[: TimeTuning.FALL_ITERATIONS][-1].centipawns - latest.centipawns if earlier else 0
        return difficulty(self._main.effort_on_best, stable, lost)
