"""Verbs and their modifiers."""

from collections.abc import Callable
from copy import copy

from marla.language.building.attaching import OpenQualifier, OpenVerb
from marla.language.building.doubts import under_without
from marla.language.building.nouns import NOMINALS, give_side
from marla.language.building.qualifiers import QualifierBuilder, add_modifier
from marla.language.meaning import STRENGTH, Kind, Side
from marla.language.problems import Mistake
from marla.language.syntax import lexicon
from marla.language.syntax.lexicon import MAN, SAYINGS, VERBS, Role, Saying, Verb
from marla.language.syntax.parser import Node
from marla.language.syntax.relations import is_link
from marla.language.syntax.steps import TRAVELS
from marla.language.syntax.tree import (
    Able,
    Action,
    Condition,
    Junction,
    Link,
    Modifier,
    Phrase,
    Pronoun,
    Scope,
    Term,
    With,
)
from marla.language.syntax.vocabulary import Unfinished, role_of

IDIOMS = (
    "adverbial",
    "use",
    "make",
    "give",
    "leave",
    "repeat_move",
    "play_one_of",
    "deed",
    "deeds",
    "deed_that",
    "by_man",
    "to_man",
)
ACTIONS = ("action", "play", "threaten", "allow", "prevent", "grouped", *IDIOMS)
LOOKING_AHEAD = {"threaten": lexicon.THREATEN, "allow": lexicon.ALLOW, "prevent": lexicon.PREVENT}
DESTINATIONS = ("to", "lands_on", "toward", "away_from", "out_of", "so_that", "either")


def player_of(node: Node) -> Side | None:
    return {"you": Side.YOU, "opponent": Side.THEM}.get(node.which("you", "opponent"))


class StrategyBuilder:
    def __init__(self, condition: Callable[[Node], Condition]) -> None:
        self.condition = condition  # builds what follows "so that"
        self.qualifiers = QualifierBuilder(self)
        self.nouns, self.open = self.qualifiers.nouns, self.qualifiers.open
        self._verbs: list[OpenVerb] = []

    def strategy(self, node: Node) -> Action:
        action = self.action(node.children[0])
        self.qualifiers.links(node.children[1:])
        return action

    def finish(self) -> None:
        """Refuses a verb that still lacks something."""
        for verb in self._verbs:
            action = verb.action
            while action.verb is lexicon.EITHER:
                action = action.parts[0]
            if verb.awaited:
                raise Mistake(f'this verb needs "{verb.awaited}" after it', action.at)
            if verb.needs_destination and not any(modifier.name in DESTINATIONS for modifier in action.modifiers):
                raise Mistake('say where it goes, as in "put a rook on an open file"', action.at)

    def action(self, node: Node, qualifies: bool = False) -> Action:
        if node.name == "grouped":
            with self.open.apart():
                action = self.strategy(node.children[0])
        elif node.name == "play":
            action = Action(node.at, lexicon.PLAY, san=node.sense("SAN"))
        elif node.name == "action":
            return self.verb(node, node.children[0], node.find(*NOMINALS), qualifies).action
        else:
            action = Action(node.at, LOOKING_AHEAD[node.name], player=player_of(node))
        self.open.words.append(OpenVerb(action, is_gerund(node), qualifies=qualifies, closed=node.name == "grouped"))
        if inner := node.find(*ACTIONS):
            action.parts.append(self.action(inner))
        elif node.name == "threaten":
            action.parts.append(self.said(node, SAYINGS["win"], node.one(*NOMINALS)).action)
        return action

    def verb(self, node: Node, word: Node, target: Node | None, qualifies: bool = False) -> OpenVerb:
        sense = word.token.senses[word.name]
        verb = self.said(node, sense.verb if isinstance(sense, Unfinished) else sense, target, qualifies)
        verb.phrasal = word.token.senses.get("PHRASAL", {})
        verb.awaited = sense.particle if isinstance(sense, Unfinished) else ""
        return verb

    def said(self, node: Node, sense: Saying | Term, target: Node | None = None, qualifies: bool = False) -> OpenVerb:
        verb = OpenVerb(Action(node.at, VERBS["move"]), is_gerund(node), qualifies=qualifies)
        _give_sense(verb, sense)
        self.open.words.append(verb)
        self._verbs.append(verb)
        if target and isinstance(sense, Saying) and sense.is_entering:
            verb.action.modifiers.append(Modifier(target.at, "to", self.nouns.nominal(target, not qualifies).phrase))
        elif target:
            self.give_object(verb, self.nouns.unopened(target))
        return verb

    def give_object(self, verb: OpenVerb, phrase: Phrase) -> None:
        verb.action.operands.append(phrase)
        verb.direct_object = self.nouns.opened(phrase, not verb.qualifies, phrase.is_grouped)
        if verb.action.verb in TRAVELS:
            verb.direct_object.moved_by = verb

    def passive(self, node: Node, subject: Phrase | None) -> OpenVerb:
        """`be captured by a pawn`, said of the subject."""
        verb = self.verb(node, node.one("PARTICIPLE"), None)
        verb.action.operands += filter(None, [subject])
        if agent := node.find(*NOMINALS):
            verb.action.modifiers.append(Modifier(agent.at, "with", self.nouns.nominal(agent, is_head=True).phrase))
        return verb

    def passive_ability(self, node: Node, core: Node, conjunction: str) -> None:
        """`that can be attacked by a pawn` is `with a pawn that can attack it`."""
        with self.open.apart():
            word = core.find("PARTICIPLE")
            verb = self.verb(core, word, None, True) if word else self.said(core, SAYINGS["capture"], None, True)
        verb.action.modifiers += [Modifier(core.at, "safely")] if core.find("safely") else []
        able = Able(at=core.at, action=verb.action)
        agent, negated = core.find(*NOMINALS), bool(node.find("not"))
        if role_of(verb.action.verb) is Role.MOVER and not agent:
            able.negated = negated
            self.qualifiers.attach(able, "that", conjunction)
            self.open.words.append(verb)
            return
        verb.action.operands.append(Phrase(core.at, Pronoun.IT))
        man = self.nouns.unopened(agent) if agent else Phrase(core.at, MAN)
        if man.is_pronoun:
            raise Mistake('turn this round, as in "that knight can attack ..."', man.at)
        man.qualifiers.append(able)
        self.qualifiers.attach(
            With(at=core.at, operands=[man], relation=Junction(at=core.at), negated=negated), "that", conjunction
        )
        host = self.open.noun(lambda _: True)
        if host and host.phrase.category.is_place and role_of(verb.action.verb) is Role.TARGET:
            give_side(man, Side.THEM)
        self.open.words.append(verb)

    def mover(self, node: Node, conjunction: str) -> bool:
        """Takes `with X` as the man that moves, unless it says what stands on a place: `to a file with no pawns`."""
        verb = self.open.verb()
        man = self.nouns.unopened(node.children[0])
        if verb is None or man.category.is_place:
            return False
        place = self.open.noun(lambda noun: noun.phrase.category.is_place and not noun.phrase.is_fixed)
        is_described = _has_mover(verb.action) and place and not place.phrase.is_grouped and not conjunction
        if is_described or (place and not man.quantity.implies_one):
            return False
        self.open.return_to(verb)
        phrase = self.nouns.nominal(node.children[0], not verb.qualifies).phrase
        add_modifier(verb, Modifier(node.at, "with", phrase), conjunction)
        return True

    def modifier(self, node: Node) -> None:
        if node.name == "alternative":
            self._alternative(node.one(*ACTIONS))
            return
        core = node.children[-1]
        if core.name in ("to", "against") and self._names_what_is_behind_a_pin(core):
            return
        verb = self.open.verb()
        if core.name == "PARTICLE":
            particle = core.token.senses["PARTICLE"]
            verb = self.open.verb(lambda verb: particle in verb.phrasal)
            if verb is None:
                raise Mistake(f'"{particle}" does not go with any verb before it', core.at)
            _give_sense(verb, verb.phrasal[particle])
        if core.name == "for":
            verb = self.open.verb(_gives_something) or verb
        if verb is None:
            raise Mistake("these words say how a move is made, but there is no verb before them", core.at)
        self.nouns.doubts += under_without(core, verb, self.open)
        self.open.return_to(verb)
        if core.name != "PARTICLE":
            modifier = Modifier(core.at, core.name)
            add_modifier(verb, modifier, node.which("and", "or"))
            self.fill(modifier, core, verb)

    def _names_what_is_behind_a_pin(self, node: Node) -> bool:
        for word in self.open.in_clause():
            if isinstance(word, OpenVerb):
                break
            if isinstance(word, OpenQualifier) and is_link(word.qualifier, "pins", "pinned"):
                if len(word.qualifier.operands) > 1 or not self.nouns.unopened(node.children[0]).category.is_man:
                    break
                self.open.return_to(word)
                word.qualifier.operands.append(self.nouns.nominal(node.children[0]).phrase)
                return True
        return False

    def fill(self, modifier: Modifier, node: Node, verb: OpenVerb) -> None:
        if node.name == "forces":
            modifier.kinds = _forces(node)
        elif node.name == "so_that":
            modifier.condition = Scope(self.condition(node.children[0]))
        elif node.name in ("while", "while_not"):
            modifier.action = self.action(node.children[0])
        elif node.name == "to_place":
            modifier.name, modifier.operand = "to", Phrase(node.at, lexicon.SQUARE)
            link = Link(at=node.at, name=node.children[0].name, operands=[self.nouns.unopened(node.children[1])])
            self.nouns.opened(modifier.operand, is_head=True).add(link, "", "")
            self.qualifiers.open_operands(link, node)
        elif node.children:
            modifier.operand = self.nouns.nominal(node.children[0], not verb.qualifies).phrase

    def _alternative(self, node: Node) -> None:
        verb = self.open.verb(lambda verb: verb.gerund == is_gerund(node))
        if verb is None:
            raise Mistake('there is no verb like this one before the "or"', node.at)
        first = copy(verb.action)
        either = verb.action
        vars(either).update(vars(Action(first.at, lexicon.EITHER, parts=[first])))
        del self.open.words[self.open.words.index(verb) :]
        either.parts.append(self.action(node, verb.qualifies))
        if not (first.operands or first.modifiers) and _needs_object(first.verb):
            first.operands = either.parts[-1].operands  # "attack or capture the queen": copied once it is whole


def is_gerund(node: Node) -> bool:
    if node.name == "grouped":
        return node.children[0].name == "gerund_strategy"
    if node.name in ("action", "repeat_move"):
        return bool(node.find("GERUND"))
    if node.name == "adverbial":
        return is_gerund(node.children[-1])
    return node.name in ("deed", "deeds", "deed_that") or node.token.words[0].text.endswith("ing")


def _give_sense(verb: OpenVerb, sense: Saying | Term) -> None:
    action = verb.action
    action.verb = VERBS[sense.verb] if isinstance(sense, Saying) else sense
    verb.needs_destination, verb.awaited = (
        isinstance(sense, Saying) and (sense.needs_destination or sense.is_entering),
        "",
    )
    if isinstance(sense, Saying) and sense.modifier:
        action.modifiers.append(Modifier(action.at, sense.modifier))


def _gives_something(verb: OpenVerb) -> bool:
    action = verb.action
    return action.verb is VERBS["trade"] or any(each.name in ("at_a_loss", "given_up") for each in action.modifiers)


def _needs_object(verb: Verb | Term) -> bool:
    return verb.needs_object if isinstance(verb, Verb) else verb.definition.takes_object


def _has_mover(action: Action) -> bool:
    if action.operands and role_of(action.verb) is Role.MOVER:
        return True
    return any(modifier.name == "with" for modifier in action.modifiers)


def _forces(node: Node) -> frozenset[Kind]:
    category = node.sense("NOUN").category
    strengths = {STRENGTH[kind] for kind in category.kinds}
    if not category.is_man or len(strengths) > 1:
        raise Mistake('name a man of one strength, as in "forces of rook strength"', node.one("NOUN").at)
    wanted = {
        "greater": (1,),
        "lesser": (-1,),
        "at_least_as_strong": (0, 1),
        "at_most_as_strong": (-1, 0),
    }.get(node.children[0].name, (0,))
    bound = strengths.pop()
    return frozenset(kind for kind in Kind if (STRENGTH[kind] > bound) - (STRENGTH[kind] < bound) in wanted)
