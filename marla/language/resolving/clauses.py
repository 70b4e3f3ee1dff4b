"""Resolving strategies and conditions."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from marla.language.meaning import Side
from marla.language.resolving.mentions import Mention
from marla.language.resolving.phrases import PhraseResolver, Whose
from marla.language.resolving.verbs import settle
from marla.language.syntax import lexicon
from marla.language.syntax.lexicon import Role
from marla.language.syntax.tree import (
    Action,
    Census,
    Condition,
    Connective,
    Exists,
    Modifier,
    Named,
    Phrase,
    Pronoun,
    Prospect,
    Scope,
    Term,
    clone,
    walk,
)
from marla.language.syntax.vocabulary import role_of


class ClauseResolver(PhraseResolver):
    def __init__(self, defining: Term | None = None) -> None:
        super().__init__(defining)
        self._moving: list[tuple[Action, Whose]] = []
        self._moved: list[tuple[Action, Whose]] = []  # those whose consequences are being described
        self.topic_role = Role.ANY

    def moved_man(self) -> Phrase | None:
        for action, player in (self._moved or self._moving)[-1:]:
            action.moved_man = action.moved_man or man_of(player, action.at)
            return action.moved_man
        return None

    @contextmanager
    def _after(self) -> Iterator[None]:
        before, self.looks_after_a_move = self.looks_after_a_move, True
        self._moved.append(self._moving[-1])
        with self.mentions.hidden():
            yield
        self._moved.pop()
        self.looks_after_a_move = before

    def action(self, action: Action, player: Whose) -> None:
        if isinstance(action.verb, Term):
            self.use(action.verb)
        settle(action)
        self._moving.append((action, player))
        with self.mentions.inside(action):
            self._objects(action, player)
            self._inner_actions(action, player)
            for modifier in action.modifiers:
                self._modifier(modifier, action, player)
        self._moving.pop()

    def _objects(self, action: Action, player: Whose) -> None:
        role = role_of(action.verb)
        for phrase in action.operands:
            if role in (Role.PRODUCT, Role.COUNTED):
                with self._after():
                    self.phrase(phrase, player if role is Role.PRODUCT else None)
                continue
            if action.verb.name == "pin" and phrase is not action.operands[0]:
                self._man(phrase, Role.TARGET, player, rival=action.operands[0])
            elif action.verb.name == "trade" and phrase.side is not None:
                self.phrase(phrase)
            else:
                self._man(phrase, role, player)

    def _man(self, phrase: Phrase, role: Role, player: Whose, rival: Phrase | None = None) -> None:
        """`rival` is what `a stronger man` is stronger than, if that is not the moving man."""
        for option in phrase.options:
            has_rival = self.mentions.knows(rival) if rival else role is not Role.MOVER and option.determiner != "the"
            if option.relative and has_rival:
                option.compared_with = rival or self._own_mover()
        whose = {Role.MOVER: player, Role.WARD: player, Role.VICTIM: player.other, Role.TARGET: player.other}.get(role)
        has_side = phrase.is_pronoun or any(option.category.is_man for option in phrase.options)
        # In `a pawn that can attack it`, the pawn is not what it attacks.
        self.phrase(
            phrase, whose if has_side else None, player.owner if phrase.is_pronoun and role is not Role.MOVER else None
        )
        for option in phrase.options:
            if option.side_is_implied and option.category.is_place:
                option.side, option.owner, option.side_is_implied = None, None, False
        if phrase.referent is self.mentions.topic is not None and (role is Role.MOVER or self.topic_role is Role.ANY):
            self.topic_role = role if len(self._moving) == 1 or not self._moved else self.topic_role

    def _own_mover(self) -> Phrase:
        action, player = self._moving[-1]
        action.moved_man = action.moved_man or man_of(player, action.at)
        return action.moved_man

    def _inner_actions(self, action: Action, player: Whose) -> None:
        for first, second in pairwise(action.parts):
            if first.operands is second.operands:
                first.operands = [clone(phrase) for phrase in first.operands]
        for part in action.parts:
            if action.verb is lexicon.EITHER:
                with self.mentions.hidden():
                    self.action(part, player)
                continue
            other = player if action.verb is lexicon.THREATEN else player.other
            if action.verb is not lexicon.THREATEN and action.player is None and other.owner is None:
                action.player = other.side
            with self._after():
                self.action(part, other if action.player is None else Whose(action.player))

    def _modifier(self, modifier: Modifier, action: Action, player: Whose) -> None:
        if modifier.name == "with" and modifier.operand:
            self._man(modifier.operand, Role.MOVER, player, rival=next(iter(action.operands), None))
        elif modifier.operand:
            self._man(modifier.operand, Role.VICTIM if modifier.name == "for" else Role.ANY, player)
        elif modifier.action:
            with self.mentions.hidden(modifier.name == "while_not"):
                self.action(modifier.action, player)
        elif modifier.condition and modifier.name == "so_that":
            with self._after():
                self.condition(modifier.condition)
        elif modifier.condition:
            self.condition(modifier.condition)
        for option in modifier.options:
            with self.mentions.hidden():
                self._modifier(option, action, player)

    def condition(self, condition: Condition) -> None:
        match condition:
            case Exists():
                self.exists(condition)
            case Census():
                for side in filter(None, (condition.left, condition.right)):
                    with self.mentions.hidden():
                        self.exists(side)
            case Prospect():
                with self.mentions.outside_crux():
                    self.action(condition.action, Whose(condition.side))
            case Named():
                self.use(condition.term)
            case Scope():
                with self.mentions.inside(condition), self.mentions.hidden(condition.negated):
                    self.condition(condition.condition)
            case Connective(conjunction="and"):
                for part in condition.parts:
                    self.condition(part)
            case Connective():
                self.mentions.share([self._branch(part) for part in condition.parts])

    def _branch(self, condition: Condition) -> list[Mention]:
        start = len(self.mentions.visible)
        with self.mentions.hidden():
            self.condition(condition)
            return self.mentions.visible[start:]

    def exists(self, clause: Exists, host: Phrase | None = None) -> None:
        def predicate() -> None:
            if clause.predicate:
                self.qualifiers(clause.predicate.parts, clause.phrase)

        said = list(walk(clause.predicate)) if clause.predicate else []
        if clause.phrase.relative and any(isinstance(node, Phrase) and node.head is Pronoun.IT for node in said):
            clause.phrase.compared_with = next(iter(self.mentions.for_it()), None)
        self.phrase(clause.phrase, None if clause.holder is None else Whose(clause.holder), host, predicate)


def man_of(player: Whose, at: int) -> Phrase:
    return Phrase(at, lexicon.MAN, side=Side(player.side), owner=player.owner, side_is_implied=True)
