"""A plan advises its first step that is not yet done. What is done is judged from the position alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from marla.language import meaning as m
from marla.language.lowering.conditions import ConditionLowering
from marla.language.lowering.domains import fixed_masks
from marla.language.lowering.logic import Context, Item, all_of, any_of, negation, related, some
from marla.language.lowering.strategies import moving_kinds
from marla.language.meaning import Fact, Kind, Relation, Side, Trait
from marla.language.syntax.lexicon import Role
from marla.language.syntax.relations import is_link
from marla.language.syntax.steps import destination_of, movers_of
from marla.language.syntax.tree import SOME, Action, Phrase, Term

# The most moves that a man is taken on its way to a square.
LONGEST_ROUTE = dict.fromkeys(Kind, 4) | {Kind.PAWN: 5, Kind.KING: 7}
Movers = Sequence[tuple[Phrase, Context]]  # the phrases that name the moving man, each with the context to read it in


class Plan:
    def __init__(self, lowering: ConditionLowering, steps: Sequence[Action], context: Context) -> None:
        self._lowering, self._context = lowering, context
        # Whether each step takes a man on from the square to which the step before brought it.
        self._goes_on = [False, *map(self._continues, steps, steps[1:])]
        self._steps = [
            _from_anywhere(step) if goes_on and destination_of(step) else step
            for step, goes_on in zip(steps, self._goes_on, strict=True)
        ]

    def strategies(self) -> list[m.Select]:
        """For each step, its moves while it is the first that is not done."""
        strategies: list[m.Select] = []
        earlier: list[m.Test] = []
        for number, step in enumerate(self._steps):
            moves, done = self._moves(step), self._done(step, self._context, ())
            if done is not None:
                done = any_of([done, *self._gone_further(number)])
            test = all_of(*earlier, m.TRUE if done is None else negation(done), moves.test)
            strategies.append(m.Select(moves.variable, test))
            # A step that leaves no mark on the board is passed over when it cannot be played.
            earlier.append(m.Not(m.Count(self._moves(step))) if done is None else done)
        return strategies

    def _continues(self, step: Action, following: Action) -> bool:
        place, movers = destination_of(step), movers_of(following)
        if not (place and movers and (masks := fixed_masks(place, self._context))):
            return False
        starts = (each.operands[0] for each in movers[0].qualifiers if is_link(each, "on") and not each.negated)
        return moving_kinds(step) == moving_kinds(following) and any(
            start.is_fixed and fixed_masks(start, self._context) == masks for start in starts
        )

    def _gone_further(self, number: int) -> list[m.Test]:
        tests = []
        for step, goes_on in zip(self._steps[number + 1 :], self._goes_on[number + 1 :], strict=True):
            if not (goes_on and (place := destination_of(step))):
                break
            tests.append(self._stands_on(place, self._context, _movers(step, self._context)))
        return tests

    def _moves(self, step: Action) -> m.Select:
        """For a step that names a square, the moves that bring a man there soonest."""
        lowering, context, place = self._lowering, self._context, destination_of(step)
        direct, movers = lowering.moves(step, Side.YOU, context), _movers(step, context)
        if place is None or not movers or step.binders or step.moved_man:
            return direct
        anywhere = replace(step, modifiers=[each for each in step.modifiers if each.operand is not place])
        move, man = Item(direct.variable, Side.YOU), lowering.new(m.MEN, Side.YOU)

        def reaches(mover: Item, moves: int, after: bool = False) -> m.Test:
            def body(goal: Item, _: Context) -> m.Test:
                test = related(Relation.CAN_REACH, mover, goal, steps=moves)
                return m.After(move.variable, test) if after else test

            return lowering.quantified(place, context, body)

        nearer = [
            all_of(
                negation(self._some_mover(movers, lambda mover, moves=moves: reaches(mover, moves))),  # type: ignore[misc]
                reaches(man, moves, after=True),
            )
            for moves in range(1, max((LONGEST_ROUTE[kind] for kind in moving_kinds(step)), default=0))
        ]
        on_the_way = all_of(
            lowering.matches(anywhere, move, context), some(man, related(Relation.MOVES, move, man), any_of(nearer))
        )
        return m.Select(direct.variable, any_of([direct.test, on_the_way]))

    def _done(self, step: Action, context: Context, movers: Movers) -> m.Test | None:
        """That the step's result is on the board, or the men that it needs are gone. None if no position can tell."""
        if step.binders or step.moved_man or step.parts:
            return None
        movers = [*movers, *_movers(step, context)]
        is_mover_gone = negation(self._some_mover(movers, lambda _: m.TRUE))
        result = self._result(step, context, movers)
        return result and any_of([result, is_mover_gone] if movers else [result])

    def _result(self, step: Action, context: Context, movers: Movers) -> m.Test | None:
        lowering, verb = self._lowering, step.verb
        said = {modifier.name: modifier for modifier in step.modifiers}

        def there_is(phrase: Phrase) -> m.Test:
            return lowering.quantified(phrase, context, lambda *_: m.TRUE)

        if (place := destination_of(step)) and movers:
            return any_of([self._stands_on(place, context, movers), self._has_passed(place, step, context, movers)])
        if isinstance(verb, Term):
            return self._defined(step, verb, context, movers)
        if verb.name.startswith("castle"):
            rights = (Fact.MAY_CASTLE_KINGSIDE, Fact.MAY_CASTLE_QUEENSIDE)
            return m.Not(any_of(m.State(right, context.you) for right in rights))
        if verb.name in ("attack", "defend") and step.operands[0].quantity == SOME:
            relation = Relation.ATTACKS if verb.name == "attack" else Relation.DEFENDS
            covered = lowering.quantified(
                step.operands[0],
                context,
                lambda target, _: self._some_mover(movers, lambda man: related(relation, man, target)),
            )
            return any_of([covered, negation(there_is(step.operands[0]))])
        if verb.role is Role.PRODUCT:
            return there_is(step.operands[0])
        if verb.role in (Role.VICTIM, Role.COUNTED) and step.operands:
            return negation(there_is(step.operands[0]))
        if "for" in said and (victim := said["for"].operand):
            return negation(there_is(victim))
        if "so_that" in said and (aim := said["so_that"].condition):
            return lowering.condition(aim, context)
        if "from" in said and (start := said["from"].operand):
            return negation(self._stands_on(start, context, movers))
        return None

    def _defined(self, step: Action, verb: Term, context: Context, movers: Movers) -> m.Test | None:
        content, parameter, inside = verb.body.content, verb.body.parameter, context.inside_term(context.you)
        assert isinstance(content, Action)
        if parameter is None:
            return self._done(content, inside, movers)
        results: list[m.Test | None] = []

        def done_to(item: Item, _: Context) -> m.Test:
            results.append(self._done(content, inside.knowing(parameter, item), movers))
            return results[-1] or m.FALSE

        test = self._lowering.quantified(step.operands[0], context, done_to)
        is_gone = negation(self._lowering.quantified(step.operands[0], context, lambda *_: m.TRUE))
        return None if None in results else any_of([test, is_gone])

    def _stands_on(self, place: Phrase, context: Context, movers: Movers) -> m.Test:
        return self._some_mover(
            movers, lambda man: self._lowering.quantified(place, context, lambda at, _: related(Relation.ON, man, at))
        )

    def _has_passed(self, place: Phrase, step: Action, context: Context, movers: Movers) -> m.Test:
        """A pawn cannot go back."""
        if moving_kinds(step) != {Kind.PAWN}:
            return m.FALSE
        square = self._lowering.new(m.SQUARES)
        is_there = self._lowering.quantified(place, context, lambda at, _: related(Relation.ON, square, at))

        def is_behind(pawn: Item) -> m.Test:
            ranks = [m.TraitOf(Trait.RANK, each.variable, Side.YOU) for each in (pawn, square)]
            return some(square, is_there, m.Compare(ranks[0], "<", ranks[1]))

        return negation(self._some_mover(movers, is_behind))

    def _some_mover(self, movers: Movers, passes: Callable[[Item], m.Test]) -> m.Test:
        man = self._lowering.new(m.MEN, Side.YOU)
        named = (self._lowering.is_one_of(phrase, man, context) for phrase, context in movers)
        return some(man, m.Is(man.variable, Side.YOU), *named, passes(man))


def _movers(step: Action, context: Context) -> Movers:
    return [(phrase, context) for phrase in movers_of(step)]


def _from_anywhere(step: Action) -> Action:
    """The man may be between one square and the next."""
    mover = step.operands[0]
    if mover.binders or step.binders or not all(is_link(each, "on") for each in mover.qualifiers):
        return step
    return replace(step, operands=[replace(mover, qualifiers=[])])
