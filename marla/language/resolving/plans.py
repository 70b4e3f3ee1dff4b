"""A plan is judged from one position, so a pronoun in a later step is replaced by the words of an earlier one."""

import re
from collections.abc import Sequence

from marla.language.meaning import Side
from marla.language.problems import Mistake
from marla.language.syntax import lexicon
from marla.language.syntax.lexicon import Role
from marla.language.syntax.steps import destination_of, movers_of, targets_of
from marla.language.syntax.tree import Action, Advice, Link, Modifier, Phrase, Pronoun, clone
from marla.language.syntax.vocabulary import role_of

PLAIN_MOVE = re.compile(r"([KQRBN]?)([a-h])([1-8])")
MEN = dict(zip("NBRQK", list(lexicon.MEN_BY_KIND.values())[1:], strict=True))


def spell_out(plan: Sequence[Advice], crux: Sequence[Phrase]) -> None:
    """`crux` is what the condition binds. Its first is still `it`, wherever it could be."""
    movers: list[Phrase] = []
    targets: list[Phrase] = []
    for advice in plan:
        step = advice.action
        if advice.warns:
            raise Mistake("a step of a plan says what to do. Make the warning a sentence of its own", step.at)
        _name_the_man(step)
        defended = step.operands[:1] if role_of(step.verb) is Role.WARD else []
        could_be_yours = bool(crux) and crux[0].category.is_man and crux[0].known_side is not Side.THEM
        for phrase in movers_of(step) + defended:
            _replace(phrase, movers, could_be_yours)
        for phrase in targets_of(step):
            _replace(phrase, targets, bool(crux) and crux[0].known_side is not Side.YOU)
        movers += [_arrived(phrase, step) for phrase in movers_of(step) if not phrase.is_pronoun]
        targets += [clone(phrase) for phrase in targets_of(step) if not phrase.is_pronoun]


def _name_the_man(step: Action) -> None:
    """`play b5` is `move a b-pawn to b5`, which may take two moves."""
    if parts := PLAIN_MOVE.fullmatch(step.san):
        letter, file, rank = parts.groups()
        man = MEN[letter] if letter else dict(lexicon.nouns())[f"{file}-pawn"]
        step.verb, step.san, step.operands = lexicon.VERBS["move"], "", [Phrase(step.at, man)]
        step.modifiers.insert(0, Modifier(step.at, "to", Phrase(step.at, lexicon.SQUARES[file + rank], determiner="")))


def _replace(phrase: Phrase, earlier: list[Phrase], it_is_the_crux: bool) -> None:
    if phrase.head is Pronoun.IT:
        meant = [] if it_is_the_crux else earlier
    else:
        meant = [other for other in earlier if phrase.determiner == "that" and other.category.within(phrase.category)]
    if meant:
        vars(phrase).update(vars(clone(meant[-1])), at=phrase.at)


def _arrived(mover: Phrase, step: Action) -> Phrase:
    """The man once the step is done."""
    man = clone(mover)
    if place := destination_of(step):
        man.qualifiers = [Link(at=man.at, name="on", operands=[clone(place)])]
    return man
