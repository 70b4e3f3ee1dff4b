"""What each kind of clause says."""

from marla.language import meaning as m
from marla.language.lowering.logic import Context, Item, all_of, any_of, negation, related
from marla.language.lowering.strategies import StrategyLowering
from marla.language.meaning import Fact, Relation
from marla.language.problems import Mistake
from marla.language.syntax.tree import Census, Condition, Connective, Exists, GameState, Named, Prospect, Scope

FACTS = {
    "in_check": [Fact.IN_CHECK],
    "may_castle": [Fact.MAY_CASTLE_KINGSIDE, Fact.MAY_CASTLE_QUEENSIDE],
    "may_castle kingside": [Fact.MAY_CASTLE_KINGSIDE],
    "may_castle queenside": [Fact.MAY_CASTLE_QUEENSIDE],
    "white": [Fact.IS_WHITE],
    "turn": [Fact.TO_MOVE],
}


class ConditionLowering(StrategyLowering):
    def condition(self, condition: Condition, context: Context) -> m.Test:
        match condition:
            case Exists(predicate=None):
                return self.quantified(condition.phrase, context, lambda *_: m.TRUE)
            case Exists():
                assert condition.predicate
                return self.predicated(condition.phrase, condition.predicate, context)
            case Census():
                right = (
                    (condition.right, context)
                    if condition.right
                    else (condition.left, context._replace(you=context.you.other))
                )
                measure = m.Strength if condition.by_strength else m.Size
                sizes = [measure(self.select(group.phrase, at)) for group, at in ((condition.left, context), right)]
                return m.Compare(sizes[0], condition.comparison, sizes[1])
            case GameState():
                return _state(condition, context)
            case Prospect():
                return self._prospect(condition, context)
            case Named():
                return self._named(condition, context)
            case Connective():
                tests = [self.condition(part, context) for part in condition.parts]
                return all_of(*tests) if condition.conjunction == "and" else any_of(tests)
        inside = context._replace(may_listen=False) if condition.negated else context
        test = self.binding(condition.binders, inside, lambda inner: self.condition(condition.condition, inner))
        return negation(test) if condition.negated else test

    def _named(self, named: Named, context: Context) -> m.Test:
        content, you = named.term.body.content, context.side(named.side)
        assert isinstance(content, Scope)
        with self.writing_out(named.term, named.at):
            return self.condition(content, context.inside_term(you)._replace(may_listen=context.may_listen))

    def _prospect(self, prospect: Prospect, context: Context) -> m.Test:
        player = context.side(prospect.side)
        select = self.moves(prospect.action, player, context)
        if prospect.name == "can":
            return m.Count(select)
        if not context.may_listen or player is not m.Side.YOU:
            raise Mistake(
                f'"you are {prospect.name}" belongs in a maxim\'s condition, and not after "not" or "unless"',
                prospect.at,
            )
        heard = related(Relation.ADVISED if prospect.name == "advised" else Relation.WARNED, Item(select.variable))
        return m.Count(m.Select(select.variable, all_of(select.test, heard)))


def _state(state: GameState, context: Context) -> m.Test:
    side = context.side(state.side)
    match state.name:
        case "black":
            return m.State(Fact.IS_WHITE, side.other)
        case "move_number":
            return m.Compare(m.MoveNumber(), state.comparison, m.Constant(state.number))
        case "even_material":
            return m.Compare(m.Material(side), "==", m.Material(side.other))
        case "material":
            margin = m.Compare(m.Material(side), state.comparison, m.Material(side.other), state.number)
            is_ahead = m.Compare(m.Material(side), ">", m.Material(side.other))
            return all_of(is_ahead, margin) if state.comparison in ("<", "<=") else margin
    return any_of(m.State(fact, side) for fact in FACTS[state.name])
