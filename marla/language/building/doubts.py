"""Places where the rules of attachment probably do not give what the writer meant."""

from marla.language.building.attaching import OpenNoun, OpenVerb, OpenWords
from marla.language.meaning import Kind
from marla.language.problems import Doubt
from marla.language.syntax import lexicon
from marla.language.syntax.parser import Node
from marla.language.syntax.relations import is_link, is_place, noun_of
from marla.language.syntax.tree import SOME, Advice, Facing, Phrase, Qualifier, Several, Term, With, mentions_it
from marla.language.syntax.vocabulary import role_of
from marla.language.syntax.words import gerund


def misattached(qualifier: Qualifier, opener: str, host: OpenNoun, words: OpenWords) -> list[Doubt]:
    nouns, verb = list(words.nouns()), words.verb()
    place = nouns.index(host)
    outer = next((noun for noun in nouns[place + 1 :] if noun.takes(qualifier) and not noun.moved_by), None)
    ours, theirs = _name(host.phrase), _name(outer.phrase) if outer else ""
    is_only_one = host.phrase.head is lexicon.KING and host.phrase.side is not None and not host.is_head
    is_only_one = is_only_one and not host.phrase.adjectives  # one that is described already may well be again
    is_finished = host.within is not None and bool(host.within.relation.parts) and not mentions_it(qualifier)
    if outer and (is_only_one or is_finished) and host.predicate is None:
        opener = "and with" if isinstance(qualifier, With) else "and that"
        return [
            Doubt(f'this is read as being about the {ours}. For the {theirs}, begin it with "{opener}"', qualifier.at)
        ]
    if is_place(qualifier) and host.moved_by and (region := _passed_over(nouns[:place])):
        return [Doubt(f"this is read as where the {ours} starts, and not as being about the {region}", qualifier.at)]
    if host.moved_by and is_link(qualifier, "on") and _is_sacrifice(host.moved_by):
        return [Doubt(f'this is read as where the {ours} starts. For where it is given up, write "to"', qualifier.at)]
    if isinstance(qualifier, Facing) and verb and verb.direct_object is host and not opener and _is_defined_move(verb):
        return [
            Doubt(
                f'this is read as where the {ours} starts. For where it goes, write "to a square" before it',
                qualifier.at,
            )
        ]
    if isinstance(several := host.phrase.head, Several) and _last_is_widest(several) and not host.phrase.is_grouped:
        return [
            Doubt("this covers the whole choice. For its last part alone, put that part in parentheses", qualifier.at)
        ]
    return []


def mistaken_destination(qualifier: Qualifier, verb: OpenVerb, nouns: list[OpenNoun]) -> list[Doubt]:
    if region := _passed_over(nouns[:1]):
        return [Doubt(f"this is read as where the man lands, and not as being about the {region}", qualifier.at)]
    man = verb.direct_object.phrase if verb.direct_object else None
    if man and not verb.needs_destination and man.plural and man.category.kinds == {Kind.PAWN}:
        return [
            Doubt('this is read as where the pawns go. For where they stand, write "that are" before it', qualifier.at)
        ]
    return []


def unwarned(node: Node, advice: list[Advice]) -> list[Doubt]:
    """`Don't A and B` warns against A, and advises B."""
    is_bare = node.children[0].name == "strategy" and "," not in node.words_before(2)
    if is_bare and advice[1:] and advice[-2].warns:
        return [Doubt('this is advised, and not warned against. To warn against both, write "or" for "and"', node.at)]
    return []


def under_without(modifier: Node, verb: OpenVerb, words: OpenWords) -> list[Doubt]:
    """In `move without capturing so that ...`, the last words only say which captures are left out."""
    if modifier.name not in ("so_that", "so", "while", "while_not", "purpose", "where"):
        return []
    outer = (each for word in words.words if isinstance(word, OpenVerb) for each in word.action.modifiers)
    if not any(each.name == "while_not" and each.action is verb.action for each in outer):
        return []
    doing = gerund(verb.action.verb.name)
    return [Doubt(f'this is read as part of "without {doing}". For the move itself, put "without" last', modifier.at)]


def _name(phrase: Phrase) -> str:
    return noun_of(phrase.category)


def _passed_over(nouns: list[OpenNoun]) -> str:
    regions = (noun.phrase for noun in nouns if noun.phrase.category.is_region and not noun.closed)
    return next((_name(phrase) for phrase in regions if not (phrase.is_fixed or phrase.is_pronoun)), "")


def _is_defined_move(verb: OpenVerb) -> bool:
    return isinstance(verb.action.verb, Term) and role_of(verb.action.verb) is lexicon.Role.MOVER


def _is_sacrifice(verb: OpenVerb) -> bool:
    return any(modifier.name == "at_a_loss" and modifier.at == verb.action.at for modifier in verb.action.modifiers)


def _last_is_widest(several: Several) -> bool:
    *others, last = several.parts
    is_plain = last.is_plain and last.side is None and last.quantity == SOME
    return is_plain and any(other.category.within(last.category) for other in others)
