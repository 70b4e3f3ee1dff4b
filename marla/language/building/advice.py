"""Pieces of advice, in the imperative and in the other ways that a coach gives them."""

from marla.language.building.attaching import OpenNoun, OpenVerb
from marla.language.building.conditions import ConditionBuilder
from marla.language.building.nouns import NOMINALS, adjectives_of
from marla.language.meaning import Grade, Kind, Side
from marla.language.problems import Doubt, Mistake
from marla.language.syntax.lexicon import ALLOW, PREVENT, SAYINGS, VERBS
from marla.language.syntax.parser import Node
from marla.language.syntax.tree import (
    EVERY,
    SOME,
    Action,
    Advice,
    Condition,
    Connective,
    Exists,
    GameState,
    Junction,
    Modifier,
    Phrase,
    Prospect,
    Qualifier,
    Scope,
    Term,
    clone,
)

SAME_QUESTION = {"lands_on": "to", "toward": "to", "away_from": "to"}
GRADES = {
    "always": (Grade.RULE, False),
    "never": (Grade.RULE, True),
    "do_not": (Grade.HINT, True),
    "avoid": (Grade.HINT, True),
    "prefer": (Grade.SUGGESTION, False),
    "try_not": (Grade.SUGGESTION, True),
}


class AdviceBuilder:
    def __init__(self, conditions: ConditionBuilder) -> None:
        self.conditions, self.strategies = conditions, conditions.strategies
        self.qualifiers, self.nouns, self.open = conditions.qualifiers, conditions.nouns, conditions.open

    def pieces(self, node: Node, clauses: list[Condition]) -> list[Advice]:
        core = node.children[-1]
        if core.name == "preference":
            return [
                Advice(Grade.SUGGESTION, bool(warns), self._advised(part)) for warns, part in enumerate(core.children)
            ]
        grade, warns = GRADES.get(node.which(*GRADES), (Grade.HINT, False))
        if core.name in ("do_it", "stop_it"):
            return [Advice(grade, warns, _as_just_said(core, clauses))]
        if core.name == "watch_out":
            with self.open.apart():
                return [Advice(grade, True, Action(core.at, ALLOW, parts=[self.strategies.action(core.children[0])]))]
        if core.name in ("duty", "belonging"):
            grade, warns = Grade.RULE if core.find("obliged", "not_ever") else grade, bool(core.find("not", "not_ever"))
        # To keep something so is not to undo it.
        return [Advice(grade, warns != core.name.startswith("keeping"), self._advised(core))]

    def _advised(self, node: Node) -> Action:
        with self.open.apart():
            match node.name:
                case "strategy" | "gerund_strategy":
                    return self.strategies.strategy(node)
                case "belonging":
                    return self._placed(
                        node, node.children[0], [link for link in node.children[1:] if link.name != "not"]
                    )
                case "duty":
                    return self._duty(node, node.children[0], node.children[-1])
                case "making_sure":
                    result = Modifier(node.at, "so_that", condition=Scope(self.conditions.condition(node.children[0])))
                    return Action(node.at, VERBS["move"], modifiers=[result])
                case "avoiding" | "aiming":
                    return _brought_about(self.nouns.phrase(node.children[0]))
            return self._undoing(node)

    def _placed(self, node: Node, subject: Node, links: list[Node]) -> Action:
        verb = self.strategies.said(node, SAYINGS["put"])
        verb.action.operands.append(self.nouns.closed_phrase(subject))
        self.qualifiers.links(links)
        return verb.action

    def _duty(self, node: Node, subject: Node, duty: Node) -> Action:
        """`Passed pawns must be pushed`, `rooks should be on open files`, `your king should attack pawns`."""
        if duty.name == "placed" and not duty.find("adjectives"):
            return self._placed(node, subject, duty.children)
        man = self.nouns.closed_phrase(subject)
        if duty.name == "placed":
            return _brought_about(self._described(man, duty.children, negated=False))
        if duty.name == "done":
            action = self.strategies.passive(duty, man).action
            self.qualifiers.links([link for link in duty.children[1:] if link.name not in NOMINALS])
            return action
        action = self.strategies.strategy(duty)
        action.modifiers.append(Modifier(man.at, "with", man))
        return action

    def _undoing(self, node: Node) -> Action:
        """The moves that `keep ...` warns against."""
        phrase = self.nouns.closed_phrase(node.children[0])
        phrase.quantity = SOME if phrase.quantity == EVERY or phrase.says_both else phrase.quantity
        if node.name == "keeping_off":
            path = node.children[1]
            place = self.nouns.unopened(path.children[0])
            return Action(
                node.at,
                VERBS["move"],
                [phrase],
                [Modifier(path.at, "to" if path.name == "out_of" else "toward", place)],
            )
        if node.name == "keeping_so" and not _says_on_the_board(node.children[1]):
            if phrase.is_pronoun:
                return self._leaving_otherwise(phrase, node.children[1:])
            if phrase.determiner == "a" and not (phrase.plural and phrase.quantity == SOME):
                return self._leaving_too_few(phrase, node.children[1:])
            if node.children[1].find("at_home") and not node.children[2:] and Kind.ROOK in phrase.category.kinds:
                message = "this is now read as leaving you free to castle. The first release warned against that too"
                self.nouns.doubts.append(Doubt(message, node.children[1].at))
                return Action(node.at, VERBS["move"], [self._described(phrase, node.children[1:], negated=False)])
            return Action(node.at, VERBS["create"], [self._described(phrase, node.children[1:], negated=True)])
        return Action(
            node.at, VERBS["trade" if phrase.category.is_man or phrase.is_pronoun else "get rid of"], [phrase]
        )

    def _leaving_too_few(self, phrase: Phrase, links: list[Node]) -> Action:
        """`keep a rook on the back rank` asks nothing of the other rook."""
        phrase.quantity = SOME if phrase.quantity == ("==", 1) else phrase.quantity
        lack = Scope(Exists(self._described(phrase, links, negated=False), Side.YOU), negated=True)
        return Action(phrase.at, VERBS["move"], modifiers=[Modifier(phrase.at, "so_that", condition=Scope(lack))])

    def _leaving_otherwise(self, pronoun: Phrase, links: list[Node]) -> Action:
        clause = Exists(pronoun, predicate=Junction(at=pronoun.at, parts=self._said_of(pronoun, links, negated=True)))
        return Action(pronoun.at, VERBS["move"], modifiers=[Modifier(pronoun.at, "so_that", condition=Scope(clause))])

    def _described(self, phrase: Phrase, links: list[Node], negated: bool) -> Phrase:
        if phrase.is_pronoun:
            raise Mistake('write it as "move so that it is ..."', phrase.at)
        phrase.qualifiers += self._said_of(phrase, links, negated)
        return phrase

    def _said_of(self, phrase: Phrase, links: list[Node], negated: bool) -> list[Qualifier]:
        said: list[Qualifier] = []
        if links[0].name == "adjectives":
            said += adjectives_of(links[0])
        else:
            self.open.words.append(OpenNoun(phrase, is_head=True, predicate=said))
            self.qualifiers.links(links)
        if negated and (len(said) > 1 or (isinstance(said[0], Junction) and not links[0].find("adjectives"))):
            raise Mistake("keep it one way in each sentence", said[-1].at)
        said[0].negated ^= negated
        return said

    def go_on(self, action: Action, links: list[Node]) -> None:
        with self.open.apart():
            self.open.words.append(OpenVerb(action))
            self.qualifiers.links(links)

    def consequence(self, node: Node) -> Modifier:
        """`if it gives mate`, `unless it loses material`."""
        if node.name == "if_safe":
            return Modifier(node.at, "safely")
        first, *links = (child for child in node.children if child.name != "otherwise")
        with self.open.apart():
            action = self.strategies.action(first)
            self.qualifiers.links(links)
        return Modifier(node.at, "while_not" if node.find("otherwise") else "while", action=action)

    def contrast(self, node: Node, advice: Advice) -> Advice:
        """`rather than a bishop` warns against the same move with that in place of its like."""
        if advice.warns:
            raise Mistake("say what to do first, and then what not to", node.at)
        return Advice(advice.grade, True, self._instead(node.children[0], advice.action))

    def order(self, node: Node, advice: Advice) -> Condition:
        """`A before B` warns against B while A can be played. Returns that condition."""
        other = self._instead(node.children[0], advice.action)
        if not advice.warns:
            if _moves_any(advice.action) and _moves_any(other):
                message = 'this warns even when the first men have moved. For first moves, write "develop" or "unmoved"'
                self.nouns.doubts.append(Doubt(message, node.at))
            first, advice.action, advice.warns = advice.action, other, True
            return Prospect(node.at, "can", Side.YOU, first)
        if other.verb is not VERBS["castle"] or other.modifiers:
            raise Mistake('say until when, as in "unless you have castled"', node.at)
        return GameState("may_castle")

    def _instead(self, node: Node, model: Action) -> Action:
        if node.name in ("strategy", "gerund_strategy"):
            return self._advised(node)
        action = clone(model)
        if node.name == "instead":
            action.modifiers = []
            with self.open.apart():
                self.open.words.append(
                    OpenVerb(action, needs_destination=any(each.name == "to" for each in model.modifiers))
                )
                self.qualifiers.links(node.children)
            names = {SAME_QUESTION.get(each.name, each.name) for each in action.modifiers}
            action.modifiers[:0] = [
                clone(each) for each in model.modifiers if SAME_QUESTION.get(each.name, each.name) not in names
            ]
            return action
        phrase = self.nouns.closed_phrase(node)
        named = [*action.operands, *(modifier.operand for modifier in action.modifiers if modifier.operand)]
        like = next((each for each in reversed(named) if each.category.is_place == phrase.category.is_place), None)
        if like is None:
            raise Mistake("there is nothing like this in the advice for it to stand in place of", phrase.at)
        vars(like).update(vars(phrase))
        return action


def _moves_any(action: Action) -> bool:
    is_bare = not action.modifiers and all(man.is_plain and not isinstance(man.head, Term) for man in action.operands)
    return action.verb in (VERBS["move"], VERBS["advance"]) and is_bare


def _as_just_said(node: Node, clauses: list[Condition]) -> Action:
    """`If you can give mate, do so`, `If your opponent threatens mate, stop it`."""
    side = Side.YOU if node.name == "do_it" else Side.THEM
    flat = [part for each in clauses for part in (each.parts if isinstance(each, Connective) else [each])]
    actions = [each.action for each in flat if isinstance(each, Prospect) and each.side is side]
    if not actions:
        raise Mistake(f'this needs a condition with "{"your opponent" if side else "you"} can ..." before it', node.at)
    return clone(actions[-1]) if side is Side.YOU else Action(node.at, PREVENT, parts=[clone(actions[-1])])


def _says_on_the_board(complement: Node) -> bool:
    nouns = [node.token.senses["NOUN"] for node in complement.walk() if node.name == "NOUN"]
    return bool(complement.find("on")) and [noun.name for noun in nouns] == ["board"]


def _brought_about(phrase: Phrase) -> Action:
    """`avoid doubled pawns` is about creating them, and `avoid the rim` about going there."""
    if phrase.category.is_place and (phrase.category.named or not isinstance(phrase.head, Term)):
        return Action(phrase.at, VERBS["move"], modifiers=[Modifier(phrase.at, "to", phrase)])
    return Action(phrase.at, VERBS["create"], [phrase])
