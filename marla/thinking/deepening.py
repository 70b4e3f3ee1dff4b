"""Progressive deepening: Newell and Simon's account of how a person chooses a move.

The advice proposes base moves. An episode follows one line from the position on the board until it is quiet, and
the paper's six rules choose the next:

1. Each base move is analyzed on its own.
2. Its first episode has normal moves, and later ones ever more unusual moves.
3. Stay with a base move after a favorable episode, and switch after an unfavorable one.
4. The opponent may be given a move that suits you, to see the most that a base move could bring.
5. A promising move that turns up in an episode, for either side, interrupts the analysis.
6. Before choosing a base move, look for others.
"""

import math
import time
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise

import chess

from marla.kernel.search.searcher import MATE_SCORE, moves_to_mate
from marla.player.choice import GameOverError
from marla.rulebook.book import Rulebook
from marla.thinking.imagination import Imagination, Scene

MOST_POSITIONS = 100


@dataclass(frozen=True)
class Habits:
    positions: int = MOST_POSITIONS
    width: int = MOST_POSITIONS  # the most base moves
    base_moves: int = 8  # as many as the paper's subject considered; more only while none will do
    plies: int = 16  # the most in an episode
    trust: float = 70  # centipawns that a base move is forgiven for each unit of its log-probability
    disappointment: int = 60  # centipawns by which a line may fall short of first impressions, and be favorable
    alarm: int = 150  # and by which the best base move must fall short, for none to do
    persistence: int = 3  # episodes in a row on one base move, before looking round
    least_likely: float = 0.04  # the least probability of a variation that gets an episode
    fading: float = 0.8  # the factor by which that probability falls with each ply
    striking: float = 0.3  # the probability of a move in a line that makes it worth trying at once
    obvious: float = 0.7  # the probability of a move that is played on even where it is quiet
    repairs: int = 2  # the most attempts to mend a base move that turned out badly


class Aim(Enum):
    """Why an episode was begun, with the number of its rule."""

    EXPLORE = "explore", 2
    TEST = "test", 3
    SWITCH = "switch", 3
    RETURN = "return", 3
    HOPE = "hope", 4
    REPAIR = "repair", 2
    TRY_DISCOVERY = "try discovery", 5
    FEAR_DISCOVERY = "fear discovery", 5
    LOOK_ROUND = "look round", 6

    def __init__(self, label: str, rule: int) -> None:
        self.label, self.rule = label, rule


@dataclass(frozen=True)
class Episode:
    aim: Aim
    line: tuple[chess.Move, ...]
    retraced: int  # how many of its moves were gone over before
    positions: int  # how many new positions it examined
    score: int  # the score of the position where it ended
    verdict: int  # the score of its base move, after all the episodes so far
    to_beat: int  # the verdict on the base move that now leads
    favorable: bool
    finished: bool  # false if the positions ran out, and then it counts for nothing


@dataclass(frozen=True)
class Decision:
    line: tuple[chess.Move, ...]
    centipawns: int
    positions: int
    episodes: list[Episode]
    verdicts: dict[chess.Move, int]
    """The score of each base move, the chosen one first."""

    @property
    def move(self) -> chess.Move:
        return self.line[0]

    @property
    def mate(self) -> int | None:
        return moves_to_mate(self.centipawns)


@dataclass(frozen=True)
class Plan:
    aim: Aim
    scene: Scene  # where the episode leaves known ground
    move: chess.Move


@dataclass(eq=False)
class Analysis:
    """All that is known of one base move. By rule 1, nothing else decides how it is reworked."""

    scene: Scene
    advice: float  # its log-probability
    outcome: Scene
    best_case: int | None = None  # its score against a weaker reply
    repairs: int = 0


class Thinker:
    def __init__(self, book: Rulebook, habits: Habits | None = None) -> None:
        self.habits = habits or Habits()
        self._imagination = Imagination(book)

    def decide(self, board: chess.Board, seconds: float = math.inf) -> Decision:
        base = self._imagination.begin(board)
        if not base.options:
            raise GameOverError(board.is_check())
        return _Deliberation(self._imagination, base, self.habits).run(time.monotonic() + seconds)


@dataclass
class _Deliberation:
    imagination: Imagination
    base: Scene
    habits: Habits
    analyses: dict[chess.Move, Analysis] = field(default_factory=dict)
    episodes: list[Episode] = field(default_factory=list)

    def run(self, deadline: float) -> Decision:
        plan = self._new_base_move(Aim.EXPLORE)
        while plan and self.imagination.positions < self.habits.positions:
            self.episodes.append(self._carry_out(plan))
            plan = self._next_plan() if self.episodes[-1].finished and time.monotonic() < deadline else None
        ranked = sorted(self.analyses.values(), key=self._rank, reverse=True)
        verdicts = {analysis.scene.line[0]: analysis.outcome.score for analysis in ranked}
        end = ranked[0].outcome if ranked else Scene((next(iter(self.base.options)),), self.base.score)
        return Decision(end.line, end.score, self.imagination.positions, self.episodes, verdicts)

    # One episode

    def _carry_out(self, plan: Plan) -> Episode:
        before = self.imagination.positions
        path = [plan.scene, self.imagination.follow(plan.scene, plan.move)]
        while not (finished := self._is_static(path[-1])) and self.imagination.positions < self.habits.positions:
            path.append(self.imagination.follow(path[-1], next(iter(path[-1].options))))
        end, verdict, favorable = path[-1], path[-1].score, False
        if finished:
            analysis = self._remember(path)
            verdict, favorable = analysis.outcome.score, self._is_favorable(analysis)
            if plan.aim is Aim.HOPE:
                analysis.best_case = end.score
            analysis.repairs += plan.aim is Aim.REPAIR
        new = self.imagination.positions - before
        to_beat = self._leader().outcome.score if self.analyses else verdict
        return Episode(plan.aim, end.line, len(plan.scene.line), new, end.score, verdict, to_beat, favorable, finished)

    def _is_static(self, scene: Scene) -> bool:
        """Like the paper's subject, it takes stock after the opponent's move, so that lines can be compared."""
        if scene.over or len(scene.line) >= self.habits.plies:
            return True
        return scene.mine and scene.quiet and next(iter(scene.options.values())) < self.habits.obvious

    def _remember(self, path: list[Scene]) -> Analysis:
        for scene, sequel in pairwise(path):
            scene.sequels[sequel.line[-1]] = sequel
        move = path[-1].line[0]
        scene = self.base.sequels[move]
        analysis = self.analyses.setdefault(move, Analysis(scene, math.log(self.base.options[move]), scene))
        analysis.outcome = scene.outcome()
        return analysis

    def _rank(self, analysis: Analysis, score: int | None = None) -> float:
        score = analysis.outcome.score if score is None else score
        return score if moves_to_mate(score) else score + self.habits.trust * analysis.advice

    def _leader(self) -> Analysis:
        return max(self.analyses.values(), key=self._rank)

    def _is_favorable(self, analysis: Analysis) -> bool:
        if len(self.analyses) == 1:
            return analysis.outcome.score >= self.base.score - self.habits.disappointment
        return analysis is self._leader()

    # Which episode comes next

    def _next_plan(self) -> Plan | None:
        last, leader = self.episodes[-1], self._leader()
        current = self.analyses[last.line[0]]
        if len(self.base.options) == 1 or leader.outcome.score == MATE_SCORE - 1:
            return None
        if interruption := self._interruption(last, leader):
            return interruption
        if last.favorable:
            stay = None if self._has_persisted() else self._variation(Aim.TEST, current)
            return stay or self._new_base_move(Aim.LOOK_ROUND) or self._old_base_move(leader)
        if last.aim is Aim.HOPE and (repair := self._second_chance(current, leader)):
            return repair
        return self._new_base_move(Aim.SWITCH) or self._old_base_move(leader)

    def _has_persisted(self) -> bool:
        recent = self.episodes[-self.habits.persistence :]
        return len(recent) == self.habits.persistence and len({episode.line[0] for episode in recent}) == 1

    def _new_base_move(self, aim: Aim) -> Plan | None:
        move = next(self.base.untried(), None)
        return Plan(aim, self.base, move) if move and self._wants_base_moves() else None

    def _wants_base_moves(self) -> bool:
        if len(self.analyses) < min(self.habits.base_moves, self.habits.width):
            return True
        return (
            len(self.analyses) < self.habits.width
            and self._leader().outcome.score < self.base.score - self.habits.alarm
        )

    def _old_base_move(self, leader: Analysis) -> Plan | None:
        for analysis in sorted(self.analyses.values(), key=lambda analysis: -analysis.advice):
            if analysis.advice > leader.advice and (plan := self._second_chance(analysis, leader)):
                return plan
        aim = Aim.TEST if self.episodes[-1].line[0] == leader.scene.line[0] else Aim.RETURN
        return self._variation(aim, leader)

    def _second_chance(self, analysis: Analysis, leader: Analysis) -> Plan | None:
        """A well-advised move that turned out badly is worth mending, if it would be best against a weaker reply."""
        repair = self._variation(Aim.REPAIR, analysis) if analysis.repairs < self.habits.repairs else None
        if repair and analysis.best_case is None and (reply := next(analysis.scene.untried(), None)):
            return Plan(Aim.HOPE, analysis.scene, reply)
        return (
            repair
            if analysis.best_case is None or self._rank(analysis, analysis.best_case) > self._rank(leader)
            else None
        )

    def _variation(self, aim: Aim, analysis: Analysis) -> Plan | None:
        """The most normal move not yet tried along the main line: the thinker's for a repair, else the opponent's."""
        best, likeliest, scene = None, self.habits.least_likely, self.base
        for ply, step in enumerate(analysis.outcome.line):
            scene = scene.sequels[step]
            move = next(scene.untried(), None)
            if move and scene.mine == (aim is Aim.REPAIR) and len(scene.line) < self.habits.plies:
                likelihood = scene.options[move] * self.habits.fading**ply
                if likelihood > likeliest:
                    best, likeliest = Plan(aim, scene, move), likelihood
        return best

    def _interruption(self, last: Episode, leader: Analysis) -> Plan | None:
        if last.aim.rule == 5 or len(last.line) < 2:
            return None
        reply = last.line[1]
        refuted = last.score < leader.outcome.score - 2 * self.habits.disappointment
        if refuted and last.line[0] != leader.scene.line[0] and reply in leader.scene.untried():
            return Plan(Aim.FEAR_DISCOVERY, leader.scene, reply)
        if last.favorable and len(last.line) > 2 and self._wants_base_moves():
            idea, scene = last.line[2], self.base.sequels[last.line[0]].sequels[reply]
            if scene.options[idea] >= self.habits.striking and idea in self.base.untried():
                return Plan(Aim.TRY_DISCOVERY, self.base, idea)
        return None
