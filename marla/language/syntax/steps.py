"""What a step of a plan names: the man that moves, the man that it is aimed at, and where it goes."""

from marla.language.syntax.lexicon import VERBS, Role
from marla.language.syntax.tree import Action, Phrase
from marla.language.syntax.vocabulary import role_of

TRAVELS = (VERBS["move"], VERBS["advance"], VERBS["retreat"])


def movers_of(step: Action) -> list[Phrase]:
    moved = step.operands[:1] if role_of(step.verb) is Role.MOVER else []
    return moved + [each.operand for each in step.modifiers if each.name == "with" and each.operand]


def targets_of(step: Action) -> list[Phrase]:
    aimed_at = step.operands[:1] if role_of(step.verb) in (Role.TARGET, Role.VICTIM, Role.ANY) else []
    return aimed_at + [each.operand for each in step.modifiers if each.name == "for" and each.operand]


def destination_of(step: Action) -> Phrase | None:
    places = (each.operand for each in step.modifiers if each.name in ("to", "lands_on"))
    return next(places, None) if step.verb in TRAVELS and step.operands else None
