"""Other ways to name moves, each turned into a plain verb and its modifiers."""

from marla.language.building.attaching import Clause, OpenNoun, OpenVerb
from marla.language.building.nouns import NOMINALS, give_side, whole_number
from marla.language.building.strategies import IDIOMS, StrategyBuilder, is_gerund
from marla.language.meaning import Side
from marla.language.problems import Mistake
from marla.language.syntax import lexicon
from marla.language.syntax.lexicon import MAN, SAYINGS, VERBS, Role
from marla.language.syntax.parser import Node
from marla.language.syntax.tree import (
    Action,
    Adjective,
    Exists,
    Junction,
    Link,
    Modifier,
    Phrase,
    Pronoun,
    Quality,
    Quantity,
    Scope,
    Several,
    Step,
    With,
    clone,
    walk,
)
from marla.language.syntax.vocabulary import role_of


class IdiomBuilder(StrategyBuilder):
    def action(self, node: Node, qualifies: bool = False) -> Action:
        if node.name not in IDIOMS:
            return super().action(node, qualifies)
        match node.name:
            case "adverbial" | "use" | "by_man" | "make":
                return self._with_a_lead_in(node, qualifies)
            case "deed":
                return self._deed(node)
            case "deed_that":
                action = self._deed(node.children[0])
                action.modifiers.append(Modifier(node.at, "while", action=self.action(node.children[-1])))
                return action
            case "deeds" | "play_one_of":
                return self._one_of(node)
            case "give":
                verb = self.said(node, SAYINGS["create"], node.children[-1])
                verb.action.operands[0].side = Side.THEM
            case "leave":
                return self._leave(node)
            case "repeat_move":
                verb = self.verb(node, node.children[0], node.one("noun"), qualifies)
                _do_again(node.one("again"), verb.action)
            case _:
                verb = self.passive(node, give_side(self.nouns.closed_phrase(node.one("subject")), Side.YOU))
        return verb.action

    def _with_a_lead_in(self, node: Node, qualifies: bool) -> Action:
        """`safely capture`, `use a pawn to attack`, `make a capture`."""
        start, subject = len(self.open.words), node.find("subject")
        mover = self.nouns.closed_phrase(subject) if subject else None
        action = self.action(node.children[-1], qualifies)
        if node.name != "make":
            action.modifiers.append(Modifier(node.at, "with" if mover else "safely", mover))
        if isinstance(verb := self.open.words[start], OpenVerb) and node.name != "by_man":
            verb.gerund = is_gerund(node)
        return action

    def _deed(self, node: Node) -> Action:
        """`checks`, `a queen trade`, `the exchange of rooks`."""
        sense = node.sense("DEED")
        if sense is None:
            action = Action(node.at, lexicon.THREATEN)
            with self.open.apart():
                action.parts.append(self.said(node, SAYINGS["win"], node.find(*NOMINALS)).action)
            self.open.words.append(OpenVerb(action, gerund=True))
        else:
            action = self.said(node, sense, node.find(*NOMINALS)).action
        if node.find("NOUN"):
            man = Phrase(node.at, node.sense("NOUN"))
            if man.category.is_place:
                action.modifiers.append(Modifier(node.at, "lands_on", man))
            elif role_of(action.verb) is Role.MOVER:
                action.operands.append(man)
            else:
                action.modifiers.append(Modifier(node.at, "with", man))
        return action

    def _one_of(self, node: Node) -> Action:
        action = Action(node.at, lexicon.EITHER)
        with self.open.apart():
            for part in node.children:
                is_deed = part.name == "deed"
                action.parts.append(
                    self._deed(part) if is_deed else Action(part.at, lexicon.PLAY, san=part.token.senses["SAN"])
                )
        self.open.words.append(OpenVerb(action, is_gerund(node)))
        return action

    def _leave(self, node: Node) -> Action:
        """`leave your queen undefended` is about what holds afterwards, and `leave the center` about where from."""
        action = self.said(node, SAYINGS["move"]).action
        if not node.find("complement"):
            action.modifiers.append(
                Modifier(node.at, "out_of", self.nouns.nominal(node.children[0], is_head=True).phrase)
            )
            return action
        subject = give_side(self.nouns.closed_phrase(node.one("subject")), Side.YOU)
        predicate = Junction(at=node.at)
        action.modifiers.append(Modifier(node.at, "so_that", condition=Scope(Exists(subject, predicate=predicate))))
        self.open.words += Clause(), OpenNoun(subject, is_head=True, predicate=predicate.parts)
        self.qualifiers.links(node.all("complement"))
        return action

    def fill(self, modifier: Modifier, node: Node, verb: OpenVerb) -> None:
        match node.name:
            case "purpose":
                modifier.name, modifier.action = "while", self.action(node.children[-1])
            case "where":
                modifier.name, modifier.condition = "so_that", Scope(self.condition(node.children[0]))
                _of_the_moved_man(modifier)
            case "en_passant":
                if role_of(verb.action.verb) is not Role.VICTIM:
                    raise Mistake("only a capture is made en passant", node.at)
                empty = Quality(at=node.at, adjective=Adjective("empty", built_in="empty"))
                modifier.name, modifier.operand = "to", Phrase(node.at, lexicon.SQUARE, adjectives=[empty])
            case "again":
                verb.action.modifiers = [each for each in verb.action.modifiers if each is not modifier]
                _do_again(node, verb.action)
            case "distance":
                modifier.name, modifier.operand = "to", _square_at_a_distance(node, verb.action)
            case _:
                modifier.name = "with" if node.name == "using_man" else node.name
                super().fill(modifier, node, verb)


def _of_the_moved_man(modifier: Modifier) -> None:
    """In `to a square where it attacks the queen`, "it" is the man that moves."""
    nodes = list(walk(modifier))
    owned = [inner for node in nodes if isinstance(node, With) for inner in walk(node)]
    for phrase in nodes:
        if isinstance(phrase, Phrase) and phrase.head is Pronoun.IT and phrase not in owned:
            phrase.head = Pronoun.MOVED_MAN
            return
    raise Mistake('"where" goes on with what the moved man does there, as in "where it attacks a pawn"', modifier.at)


def _do_again(node: Node, action: Action) -> None:
    role = role_of(action.verb)
    if role is Role.MOVER:
        moved = Link(at=node.at, name="moved_last_turn" if node.find("in_a_row") else "has_moved")
        if action.operands and not action.operands[0].is_pronoun:
            action.operands[0].qualifiers.append(moved)
        else:
            action.modifiers.append(Modifier(node.at, "with", Phrase(node.at, MAN, qualifiers=[moved])))
        return
    if action.verb not in (VERBS["attack"], VERBS["defend"]) or not action.operands:
        raise Mistake("only moving, attacking and defending can be done again", node.at)
    target = action.operands[0]
    men = Phrase(node.at, MAN, Quantity(">=", 2), side=Side.YOU)
    covered = Link(at=node.at, name="attacked" if role is Role.TARGET else "defended", operands=[men])
    if not target.is_pronoun and not isinstance(target.head, Several):
        target = Phrase(node.at, target.head, determiner="the")
    clause = Exists(clone(target), predicate=Junction(at=node.at, parts=[covered]))
    action.modifiers.append(Modifier(node.at, "so_that", condition=Scope(clause)))


def _square_at_a_distance(node: Node, action: Action) -> Phrase:
    if action.verb not in (VERBS["advance"], VERBS["retreat"]):
        raise Mistake('say which way, as in "advance a pawn two squares"', node.at)
    ahead = whole_number(node, 7) * (1 if action.verb is VERBS["advance"] else -1)
    step = Step(at=node.at, operands=[Phrase(node.at, Pronoun.MOVED_MAN)], ahead=ahead, kingward=0)
    return Phrase(node.at, lexicon.SQUARE, qualifiers=[step])
