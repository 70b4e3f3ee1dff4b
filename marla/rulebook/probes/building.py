"""Compiles the probes of maxims. A run that finds them in the cache never imports this module."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from typing import NamedTuple

from marla.compiler import TooCostly, compile_advice
from marla.language import meaning as m
from marla.language.lowering.logic import Context, Item, all_of, is_of, negation
from marla.language.lowering.statements import StatementLowering
from marla.language.paraphrase.sentences import Paraphraser
from marla.language.problems import Mistake
from marla.language.reader import Reading
from marla.language.syntax.lexicon import ALLOW, MAN, VERBS, Role
from marla.language.syntax.tree import (
    SOME,
    Action,
    Advice,
    Condition,
    Connective,
    Exists,
    Junction,
    Modifier,
    Named,
    Phrase,
    Prospect,
    Scope,
    Several,
    Statement,
    walk,
)
from marla.language.syntax.vocabulary import role_of
from marla.rulebook.listening import taken_for_granted
from marla.rulebook.probes.descriptions import AdviceTraits, Probe, Wording
from marla.rulebook.probes.wordings import denial, is_described, is_feature, is_noun, predicates, unbracketed

_TRAVELS = (VERBS["move"], VERBS["advance"], VERBS["retreat"])
_ATTACKS = {"attack": "attacks", "fork": "attacks"}
_AIMS = _ATTACKS | {"defend": "defends", "pin": "pins", "uncover an attack on": "uncovers an attack on"}
_FATES = {"capture": "can be captured", "attack": "can be attacked", "fork": "can be forked", "pin": "can be pinned"}
_CHANGES = ("create", "get rid of")
_LANDINGS = ("to", "lands_on")
_PARTS = ("with", "for", "from", "out_of", *_LANDINGS)
_OUTCOMES = ("safely", "at_a_profit")
_OF_MATERIAL = {m.Relation.CAN_BE_WON, m.Relation.PROFITS, m.Relation.LOSES}


class _Mention(NamedTuple):
    """A phrase whose items take part in a maxim's firing."""

    phrase: Phrase
    predicate: Junction | None = None
    verb: str = ""  # the name of the action that it is the object of
    is_later: bool = False
    is_landing: bool = False
    is_counted: bool = False
    is_bound: bool = False  # it is in the maxim's condition
    is_evident: bool = False  # anyone who reads the maxim beside the move sees that the phrase fits
    fate: str = ""  # what the opponent can do to its men


class _Variant(NamedTuple):
    probe: Probe
    statement: Statement
    lowering: StatementLowering


def compile_probes(readings: Sequence[Reading], purpose: str) -> bytes:
    """A line of JSON with the traits of the maxims' advice and their probes, and then the probes' tables."""
    traits, probes, productions = [], [], []
    variants = _witnesses if purpose == "witnesses" else _misses
    for number, reading in enumerate(readings):
        statement, meaning = reading.statement, reading.meaning
        assert statement and isinstance(meaning, m.Production)
        traits.append([_traits(statement, *advice) for advice in zip(statement.advice, meaning.advice, strict=True)])
        for advice_index, advice in enumerate(statement.advice):
            if variants is _misses and traits[-1][advice_index].is_base:
                continue
            # As a rule it is never silenced by another probe, and with no measures it has one weight.
            alone = Statement(statement.clauses, [Advice(m.Grade.RULE, False, advice.action)], crux=statement.crux)
            for probe, variant, lowering in variants(Probe(number, advice_index), alone):
                with suppress(Mistake):
                    production = lowering.statement(variant)
                    assert isinstance(production, m.Production)
                    if len(production.crux) == len(variant.crux) <= m.MOST_CRUX_VARIABLES:
                        probes.append(probe)
                        productions.append(taken_for_granted(production))
    while True:
        try:
            tables = compile_advice(productions, traced=True)
        except TooCostly as error:
            del probes[error.index], productions[error.index]
        else:
            return json.dumps([traits, probes]).encode() + b"\n" + tables.to_bytes()


# What sort of advice it is


def _traits(statement: Statement, advice: Advice, meaning: m.Advice) -> AdviceTraits:
    action = advice.action
    narrowing = [modifier for modifier in action.modifiers if modifier.name not in ("safely", "while_not")]
    phrases = [*action.operands, *(modifier.operand for modifier in narrowing)]
    is_any_move = action.verb in _TRAVELS and all(phrase and _is_any(phrase) for phrase in phrases)
    relations = set(_relations(meaning.strategy, set()))
    given = [Paraphraser().condition(clause) for clause in _conjuncts(statement.clauses) if isinstance(clause, Named)]
    return AdviceTraits(
        is_base=is_any_move and bool(advice.gauges),
        is_about_material=bool(relations & _OF_MATERIAL),
        is_about_mate=m.Relation.GIVES_MATE in relations,
        is_about_the_last_move=bool(relations & {m.Relation.LAST_MOVED, m.Relation.LAST_LEFT}),
        given=() if statement.keeps_at_it else given,
    )


def _is_any(phrase: Phrase) -> bool:
    return not (is_described(phrase) or phrase.referent or phrase.is_fixed)


def _relations(node: object, seen: set[int]) -> Iterator[m.Relation]:
    """The relations that a node asks for, in its terms too. A move that is only made "safely" is not about material."""
    if isinstance(node, m.Related):
        yield node.relation
    elif isinstance(node, tuple):
        for part in node:
            yield from _relations(part, seen)
    elif is_dataclass(node) and not isinstance(node, m.Not) and id(node) not in seen:
        seen.add(id(node))  # a term that is used twice is one node
        yield from _relations(tuple(getattr(node, field.name) for field in fields(node)), seen)


# The men and places that make it fire


def _witnesses(probe: Probe, statement: Statement) -> Iterator[_Variant]:
    bound = [mention for clause in _conjuncts(statement.clauses) for mention in _in_clause(clause)]
    of_the_crux = [
        _wording(statement.crux.index(mention.phrase), mention)
        for mention in bound
        if mention.phrase in statement.crux and not mention.phrase.is_fixed
    ]
    if of_the_crux:
        yield _Variant(probe._replace(wordings=tuple(of_the_crux)), statement, StatementLowering())
    action = _naming_the_victim(statement.advice[0].action)
    statement = replace(statement, advice=[replace(statement.advice[0], action=action)])
    for mention in _in_action(action):
        wording = _wording(len(statement.crux), mention)
        if wording.predicate or (wording.verb and wording.is_man):
            variant = replace(statement, crux=[*statement.crux, mention.phrase])
            yield _Variant(probe._replace(wordings=(wording,)), variant, _Witnessing(mention.phrase))


def _naming_the_victim(action: Action) -> Action:
    """Reads "allow your opponent to capture" as "to capture a man", so that there is a phrase to find."""
    if action.verb is not ALLOW or action.parts[0].verb is not VERBS["capture"] or action.parts[0].operands:
        return action
    return replace(action, parts=[replace(action.parts[0], operands=[Phrase(action.at, MAN)])])


def _wording(place: int, mention: _Mention) -> Wording:
    phrase = mention.phrase
    if mention.fate:
        return Wording(place, True, mention.fate, mention.fate, is_later=True)
    one, many = (" and ".join(predicates(phrase, mention.predicate, many=many)) for many in (False, True))
    is_named = is_feature(phrase) or (mention.is_bound and bool(one))
    if mention.is_evident and not is_named:
        one = many = ""
    verb = "" if one else mention.verb
    wording = Wording(place, phrase.category.is_man, one, many, _AIMS.get(verb, ""), mention.is_later, is_named)
    return wording._replace(is_attack=verb in _ATTACKS, is_noun=bool(one) and is_noun(phrase))


def _conjuncts(conditions: Sequence[Condition]) -> Iterator[Condition]:
    for condition in conditions:
        if isinstance(condition, Connective) and condition.conjunction == "and":
            yield from _conjuncts(condition.parts)
        else:
            yield condition


def _in_clause(clause: Condition, *, is_later: bool = False) -> Iterator[_Mention]:
    if isinstance(clause, Scope) and not clause.negated:
        for part in _conjuncts([clause.condition]):
            yield from _in_clause(part, is_later=is_later)
    elif isinstance(clause, Exists) and _names_items(clause.phrase):
        yield _Mention(clause.phrase, clause.predicate, is_later=is_later, is_bound=not is_later)


def _in_action(action: Action) -> Iterator[_Mention]:
    name, is_moved = action.verb.name, role_of(action.verb) is Role.MOVER
    for operand in action.operands[: 1 if name == "pin" else None]:
        is_joined = isinstance(operand.head, Several) and operand.head.conjunction == "and"
        for phrase in filter(_names_items, operand.options if is_joined else [operand]):
            mention = _Mention(phrase, verb=name, is_evident=is_moved or name in _AIMS)
            yield mention._replace(is_later=name == "create", is_counted=name in _CHANGES)
    if action.verb is ALLOW:
        yield from _allowed(action.parts[0])
    for modifier in action.modifiers:
        if modifier.name == "while" and modifier.action:
            yield from _in_action(modifier.action)
        elif modifier.name == "so_that" and modifier.condition:
            yield from _in_clause(modifier.condition, is_later=True)
        elif modifier.name in _PARTS and modifier.operand and _names_items(modifier.operand):
            yield _Mention(modifier.operand, is_landing=modifier.name in _LANDINGS, is_evident=True)


def _allowed(reply: Action) -> Iterator[_Mention]:
    """The men that the opponent's reply would do something to."""
    fate = _FATES.get(reply.verb.name)
    if fate and any(modifier.name == "at_a_profit" for modifier in reply.modifiers):
        fate = "can be won"
    for phrase in reply.operands if fate else ():
        if _names_items(phrase) and phrase.category.is_man:
            yield _Mention(phrase, is_later=True, fate=fate or "")


def _names_items(phrase: Phrase) -> bool:
    return phrase.quantity.implies_one and not (phrase.referent or phrase.is_pronoun or phrase.is_fixed)


class _Witnessing(StatementLowering):
    """Keeps a phrase bound in the crux where the language would bind it afresh: after the move, and in a count."""

    def __init__(self, phrase: Phrase | None = None) -> None:
        super().__init__()
        self._phrase = phrase

    def after(self, context: Context, at: int) -> Context:
        return super().after(context, at)._replace(hoisted=context.hoisted & {self._phrase})

    def matches(self, action: Action, move: Item, context: Context, names_mover: bool = False) -> m.Test:
        test, phrase = super().matches(action, move, context, names_mover), self._phrase
        if action.verb.name not in _CHANGES or not phrase or phrase not in action.operands[0].options + action.operands:
            return test
        item = context.items[phrase]
        before = self.is_one_of(phrase, item, context._replace(mover=None))
        later = m.After(move.variable, self.is_one_of(phrase, item, self.after(context, action.at)))
        return all_of(test, *((later, negation(before)) if action.verb.name == "create" else (before, negation(later))))


# The clauses that can keep it from firing


def _misses(probe: Probe, statement: Statement) -> Iterator[_Variant]:
    action = statement.advice[0].action
    for clause in _conjuncts(statement.clauses):
        if not _is_referred_to(clause, statement):
            yield _Variant(_failing(probe, clause), _denying(statement, clause), StatementLowering())
        elif isinstance(clause, Exists) and clause.phrase in statement.crux:
            yield from _loosened(probe, statement, _Mention(clause.phrase, clause.predicate), clause)
    for modifier in action.modifiers:
        if _is_referred_to(modifier, statement):
            continue
        if modifier.name == "provided" and modifier.condition:
            yield _Variant(_failing(probe, modifier.condition), statement, _Denying(action, modifier))
        elif _says_more_than(action, modifier):
            said = _said(probe, Paraphraser().modifier(modifier))._replace(is_faint=modifier.name not in _OUTCOMES)
            yield _Variant(said, statement, _Denying(action, modifier))
    for mention in _in_action(action):
        if (mention.phrase.category.is_man or mention.is_landing) and not (mention.is_later or mention.is_counted):
            yield from _loosened(probe, replace(statement, crux=[*statement.crux, mention.phrase]), mention, None)


def _denying(statement: Statement, clause: Condition) -> Statement:
    inside = [phrase for phrase in statement.crux if _is_within(phrase, clause)]
    clauses = [other for other in _conjuncts(statement.clauses) if other is not clause]
    # What others advise is taken for granted, so a clause that listens can only be left out.
    clauses += [] if _listens(clause) else [Scope(clause, negated=True, binders=inside)]
    return replace(statement, crux=[phrase for phrase in statement.crux if phrase not in inside], clauses=clauses)


def _says_more_than(action: Action, modifier: Modifier) -> bool:
    """Without "to the seventh rank", a rook's move is just any move, and not one that comes near."""
    others = [other for other in action.modifiers if other is not modifier and other.name != "safely"]
    return action.verb not in _TRAVELS or bool(others) or not all(map(_is_any, action.operands))


def _failing(probe: Probe, clause: Condition) -> Probe:
    if isinstance(clause, Scope) and clause.negated:
        words = Paraphraser().condition(clause.condition)
        return probe._replace(clause=f"unless {words}", failure=f'"{words}" holds')
    return _said(probe, Paraphraser().condition(clause))


def _said(probe: Probe, words: str) -> Probe:
    return probe._replace(clause=words, failure=f'"{unbracketed(words)}" does not hold')


def _loosened(probe: Probe, statement: Statement, mention: _Mention, clause: Exists | None) -> Iterator[_Variant]:
    phrase = mention.phrase
    if (is_described(phrase) or mention.predicate) and phrase.quantity == SOME and not isinstance(phrase.head, Several):
        one, many = (denial(phrase, mention.predicate, many=many) for many in (False, True))
        wording = Wording(statement.crux.index(phrase), phrase.category.is_man, one, many)
        words = Paraphraser().condition(clause) if clause else Paraphraser().phrase(phrase)
        probe = probe._replace(wordings=(wording,), clause=words, is_faint=not (clause or is_feature(phrase)))
        yield _Variant(probe, statement, _Loosening(phrase, clause))


def _is_within(phrase: Phrase, part: object) -> bool:
    return any(node is phrase or node in phrase.stands_for for node in walk(part))


def _is_referred_to(part: object, statement: Statement) -> bool:
    inside = {node for node in walk(part) if isinstance(node, Phrase)}
    inside |= {phrase for phrase in statement.crux if _is_within(phrase, part)}
    outside = (node for node in walk(statement) if isinstance(node, Phrase) and node not in inside)
    return any(inside & {node.referent, node.owner, node.other_than, node.compared_with} for node in outside)


def _listens(clause: Condition) -> bool:
    return any(isinstance(node, Prospect) and node.name != "can" for node in walk(clause))


class _Denying(StatementLowering):
    """Reads a strategy as the moves that have all of it but one modifier."""

    def __init__(self, action: Action | None = None, modifier: Modifier | None = None) -> None:
        super().__init__()
        self._action, self._dropped = action, modifier

    def matches(self, action: Action, move: Item, context: Context, names_mover: bool = False) -> m.Test:
        whole = super().matches(action, move, context, names_mover)
        if action is not self._action:
            return whole
        rest = replace(action, modifiers=[modifier for modifier in action.modifiers if modifier is not self._dropped])
        return all_of(super().matches(rest, move, context, names_mover), negation(whole))


class _Loosening(StatementLowering):
    """Reads a phrase, or the clause that it is the subject of, as the items of its kind and side that do not fit it."""

    def __init__(self, phrase: Phrase | None = None, clause: Exists | None = None) -> None:
        super().__init__()
        self._phrase, self._clause = phrase, clause

    def condition(self, condition: Condition, context: Context) -> m.Test:
        test = super().condition(condition, context)
        clause = self._clause
        return self._misfit(context.items[clause.phrase], test) if clause and condition is clause else test

    def describes(self, phrase: Phrase, item: Item, context: Context, apart: Sequence[Item] = ()) -> m.Test:
        test = super().describes(phrase, item, context, apart)
        return self._misfit(item, test) if phrase is self._phrase and not self._clause else test

    @staticmethod
    def _misfit(item: Item, test: m.Test) -> m.Test:
        return all_of(is_of(item, item.side, item.kinds) if item.is_man else m.TRUE, negation(test))
