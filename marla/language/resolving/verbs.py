"""Brings the many ways to use a verb down to one each, and refuses those that mean nothing."""

from marla.language.meaning import Kind
from marla.language.problems import Mistake
from marla.language.syntax import lexicon
from marla.language.syntax.lexicon import VERBS, Noun, Role, Verb
from marla.language.syntax.tree import EVERY, SOME, Able, Action, Link, Modifier, Phrase, Qualifier, Several, Term
from marla.language.syntax.vocabulary import role_of

PROMOTED = lexicon.PIECE.category.kinds


def settle(action: Action) -> None:
    name = action.verb.name if isinstance(action.verb, Verb) else ""
    if name in ("give check", "give mate"):
        _drop_the_king(action)
    elif name == "pin":
        action.operands = action.operands or [Phrase(action.at, lexicon.MAN)]
        action.operands += _taken_from_to(action)
    elif name == "promote":
        _settle_promotion(action)
    elif name == "trade":
        _settle_trade(action)
    elif name == "fork":
        _settle_fork(action)
    elif name == "castle":
        _settle_castling(action)
    _check_object(action)
    names = {modifier.name for modifier in action.modifiers}
    gives = name == "trade" or not names.isdisjoint(("at_a_loss", "given_up", "either"))
    for modifier in action.modifiers:
        if modifier.name == "given_up":  # for something, it may be an even trade
            options = [Modifier(modifier.at, outcome) for outcome in ("evenly", "at_a_loss")]
            modifier.name, modifier.options = ("either", options) if "for" in names else ("at_a_loss", [])
        if modifier.name == "for" and not gives:
            raise Mistake('"for" says what is taken in return, after "trade" or "sacrifice"', modifier.at)
        if modifier.name == "against":
            raise Mistake('"against" says what a man is pinned to. Try "toward", or "while attacking"', modifier.at)
    one_man = [modifier.operand for modifier in action.modifiers if modifier.name in ("with", "for")]
    for phrase in one_man + (action.operands[:1] if role_of(action.verb) in (Role.MOVER, Role.VICTIM) else []):
        if phrase and isinstance(phrase.head, Several) and not phrase.head.is_list:
            phrase.head.conjunction = "or"  # one move has one mover: "develop knights and bishops"
        if phrase and (phrase.quantity == EVERY or phrase.says_both):
            phrase.quantity = SOME  # likewise "develop all your pieces"


def plain_reach(qualifier: Qualifier) -> Qualifier:
    """A bare `can move to Y` is about the man's way of moving, and not about legal moves."""
    if not isinstance(qualifier, Able):
        return qualifier
    action = qualifier.action
    if action.verb is VERBS["move"] and not action.operands and [each.name for each in action.modifiers] == ["to"]:
        goal = action.modifiers[0].operand
        assert goal
        return Link(
            at=qualifier.at, negated=qualifier.negated, name="reach", operands=[goal], number=qualifier.number or 1
        )
    if qualifier.number:
        raise Mistake('only "can reach ..." counts moves', qualifier.at)
    return qualifier


def _check_object(action: Action) -> None:
    verb = action.verb
    if isinstance(verb, Term):
        takes = verb.definition.takes_object
        needs = takes and verb.body.role not in (Role.MOVER, Role.VICTIM)
        if takes and not needs and not action.operands:
            action.operands.append(Phrase(action.at, lexicon.MAN))
    else:
        takes, needs = verb.role is not Role.NONE, verb.needs_object
    if action.operands and not takes:
        raise Mistake(f'"{verb.name}" takes no object', action.operands[0].at)
    if needs and not action.operands:
        raise Mistake(f"say what to {verb.name}", action.at)


def _taken_from_to(action: Action) -> list[Phrase]:
    """In `pin it to the king` and `promote to a rook`, "to" does not say where to."""
    for modifier in action.modifiers:
        if modifier.name in ("to", "against") and modifier.operand and not modifier.operand.category.is_place:
            action.modifiers.remove(modifier)
            return [modifier.operand]
    return []


def _drop_the_king(action: Action) -> None:
    action.operands += _taken_from_to(action)
    if len(action.operands) == 1 and (king := action.operands[0]).head is lexicon.KING:
        if not king.is_plain or king.quantity != SOME:
            raise Mistake('say this of the king in a condition: "If the enemy king ..., give check"', king.at)
        action.operands.clear()


def _settle_promotion(action: Action) -> None:
    action.kinds = frozenset({Kind.QUEEN})
    for piece in _taken_from_to(action):
        is_plain = piece.is_plain and all(isinstance(p.head, Noun) and p.is_plain for p in piece.options)
        action.kinds = piece.category.kinds & PROMOTED
        if not (is_plain and action.kinds):
            raise Mistake("a pawn promotes to a queen, a rook, a bishop or a knight", piece.at)


def _settle_trade(action: Action) -> None:
    """`trade queens` is a queen for a queen."""
    if action.operands and not any(modifier.name in ("for", "with") for modifier in action.modifiers):
        man = action.operands[0]
        if isinstance(man.head, Noun) and man.is_plain and man.side is None and not man.is_pronoun:
            action.modifiers.insert(0, Modifier(man.at, "for", Phrase(man.at, man.head)))


def _settle_fork(action: Action) -> None:
    if not action.operands:
        action.operands.append(Phrase(action.at, lexicon.MAN, plural=True))
    first = action.operands[0]
    if isinstance(first.head, Several) and first.head.conjunction == "and" and first.is_plain:
        action.operands = first.head.parts
    elif first.quantity == SOME and first.plural and not first.is_pronoun:
        first.quantity, first.determiner = SOME._replace(number=2), "a"
    elif first.quantity == SOME:
        action.operands.append(Phrase(action.at, lexicon.MAN))


def _settle_castling(action: Action) -> None:
    for modifier in action.modifiers:
        wing = modifier.operand.head if modifier.operand and modifier.name in ("lands_on", "to") else None
        if isinstance(wing, Noun) and wing.name in lexicon.WINGS:
            action.verb = VERBS[f"castle {wing.name}"]
            action.modifiers.remove(modifier)
            return
