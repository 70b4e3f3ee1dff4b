"""Reading a motif: `A NAME is a combination in which STEP, then STEP, and later STEP.`"""

from marla.language import meaning as m
from marla.language.building.conditions import ConditionBuilder
from marla.language.building.strategies import player_of
from marla.language.lowering.logic import Context, Item, all_of, related
from marla.language.lowering.phrases import Rivals
from marla.language.lowering.qualifiers import DIRECT
from marla.language.lowering.statements import StatementLowering
from marla.language.meaning import MOST_CRUX_VARIABLES, Relation, Side
from marla.language.problems import Mistake
from marla.language.resolving.clauses import ClauseResolver
from marla.language.resolving.phrases import Whose
from marla.language.syntax.parser import Node
from marla.language.syntax.tree import Combination, MotifStep, Phrase, Qualifier, Recalled, Scope

MOST_STEPS = 12


def build_combination(node: Node, builder: ConditionBuilder) -> Combination:
    combination, side = Combination(), Side.YOU
    for part in node.children:
        side = side if player_of(part) is None else Side(player_of(part) or 0)
        with builder.open.apart():
            action = builder.strategies.strategy(part.one("strategy"))
        condition = part.find("condition")
        setting = Scope(builder.closed_condition(condition)) if condition else None
        if part.find("at_once") and combination.steps:
            raise Mistake('only the first step can be played "at once". For the next move, say "then"', action.at)
        if len(combination.steps) == MOST_STEPS:
            raise Mistake(f"a combination may have at most {MOST_STEPS} steps", action.at)
        combination.steps.append(MotifStep(side, action, setting, bool(part.find("later")), bool(part.find("at_once"))))
    return combination


def resolve_combination(combination: Combination, resolver: ClauseResolver) -> None:
    """What one step names, a later one may refer to."""
    mentions = resolver.mentions
    with mentions.inside(combination):
        for step in combination.steps:
            start = len(mentions.visible)
            resolver.action(step.action, Whose(step.side))
            if step.condition:
                resolver.condition(step.condition.condition)
            for phrase in [mention.phrase for mention in mentions.visible[start:]]:
                recalled = [(phrase, each) for each in phrase.qualifiers if isinstance(each, Recalled)]
                step.recalled += recalled if step is not combination.steps[0] else []
                # The men that the first step is aimed at are the motif's squares.
                if recalled or (step is combination.steps[0] and phrase in step.action.operands):
                    mentions.refer_to(phrase)
    for phrase in combination.binders:
        if phrase.category.is_region:
            raise Mistake("a combination follows men and squares from step to step, but not a region", phrase.at)
    if combination.binders[MOST_CRUX_VARIABLES:]:
        message = f"a sentence may refer back to at most {MOST_CRUX_VARIABLES} men and places"
        raise Mistake(message, combination.binders[MOST_CRUX_VARIABLES].at)


class CombinationLowering(StatementLowering):
    def __init__(self) -> None:
        super().__init__()
        self._recalled: list[Qualifier] = []

    def combination(self, combination: Combination) -> tuple[m.MotifStep, ...]:
        items, context = self.hoist(combination.binders, Context())
        strategies = []
        for step, following in zip(combination.steps, [*combination.steps[1:], None], strict=True):
            self._recalled = [qualifier for _, qualifier in step.recalled]
            moves = self.moves(step.action, step.side, context)
            tests = [related(Relation.PLAYED, Item(moves.variable)), moves.test]
            tests += [self.condition(step.condition, context)] if step.condition else []
            tests += [_recollection(*each, context) for each in (following.recalled if following else [])]
            strategies.append(m.Select(moves.variable, all_of(*tests)))
        used = [{part for part in m.nodes_of(strategy) if isinstance(part, m.Variable)} for strategy in strategies]
        steps = []
        for number, (step, strategy) in enumerate(zip(combination.steps, strategies, strict=True)):
            earlier, ahead = set().union(*used[:number]), set().union(*used[number:])
            given = tuple(item.variable for item in items if item.variable in earlier & ahead)
            found = tuple(item.variable for item in items if item.variable in used[number] - earlier)
            steps.append(m.MotifStep(step.side, strategy, given, found, step.later, step.at_once))
        return tuple(steps)

    def qualifier(self, qualifier: Qualifier, item: Item, context: Context, rivals: Rivals) -> m.Test:
        return m.TRUE if qualifier in self._recalled else super().qualifier(qualifier, item, context, rivals)


def _recollection(phrase: Phrase, qualifier: Recalled, context: Context) -> m.Test:
    """`a man that it defended` is tested one step earlier."""
    referent = qualifier.operands[0].referent
    if referent is None or referent not in context.items or not context.items[referent].is_man:
        raise Mistake("name a man of an earlier step here", qualifier.at)
    return related(DIRECT[qualifier.name], context.items[referent], context.items[phrase])
