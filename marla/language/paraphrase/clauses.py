"""Strategies and conditions in words."""

from marla.language.meaning import STRENGTH, Kind, Side
from marla.language.paraphrase.phrases import COMPARISON_WORDS, PhraseWords, in_number_words, is_plural
from marla.language.syntax import lexicon
from marla.language.syntax.clauses import denial_of, said_of_the_opponent
from marla.language.syntax.lexicon import Role
from marla.language.syntax.tree import (
    Action,
    Census,
    Condition,
    Connective,
    Exists,
    GameState,
    Modifier,
    Named,
    Prospect,
    Scope,
    Term,
)
from marla.language.syntax.vocabulary import role_of
from marla.language.syntax.words import gerund, with_article

DENIAL = "it is not the case that"
PLAYERS = {Side.YOU: "you", Side.THEM: "your opponent"}
HAS = {Side.YOU: "you have", Side.THEM: "your opponent has", None: "there are"}
IS = {Side.YOU: "you are", Side.THEM: "your opponent is"}
PREPOSITIONS = {"lands_on": "on", "while_not": "without"}
CENSUS = {">": "more", "<": "fewer", ">=": "at least as many", "<=": "at most as many", "==": "exactly as many"}
PROSPECTS = {"can": "{} can", "advised": "{} are advised to", "warned": "{} are warned not to"}


class ClauseWords(PhraseWords):
    def action(self, action: Action, in_ing: bool = False) -> str:
        modifiers = [modifier for modifier in action.modifiers if modifier.name != "provided"]
        modifiers.sort(key=lambda modifier: not _says_on(modifier))
        words = [self._verb_phrase(action, in_ing, modifiers)]
        words += (self.modifier(modifier, is_last=modifier is modifiers[-1]) for modifier in modifiers)
        return " ".join(words)

    def inner_action(self, action: Action, in_ing: bool = False, is_last: bool = True) -> str:
        """In parentheses, if what follows could be taken as part of it."""
        words = self.action(action, in_ing)
        return words if is_last and not _runs_on(action) else f"({words})"

    def _verb_phrase(self, action: Action, in_ing: bool, modifiers: list[Modifier]) -> str:
        verb = action.verb
        if verb is lexicon.EITHER:
            options = " or ".join(self.inner_action(part, in_ing) for part in action.parts)
            return f"({options})" if modifiers else options
        name = gerund(verb.name) if in_ing else verb.name
        if action.parts:
            inner = self.inner_action(action.parts[0], verb is lexicon.PREVENT, is_last=not modifiers)
            if verb is lexicon.THREATEN:
                return f"{name} to {inner}"
            player = (
                ""
                if action.player is None
                else f"{PLAYERS[action.player]} {'to' if verb is lexicon.ALLOW else 'from'} "
            )
            return f"{name} {player}{inner}"
        operands = [self.operand(phrase, with_side=role_of(verb) is not Role.MOVER) for phrase in action.operands]
        if operands and modifiers and _says_on(modifiers[0]):
            operands = [words if words.endswith(")") else f"({words})" for words in operands]
        words = [name, action.san, (" to " if verb.name == "pin" else " and ").join(operands)]
        if action.kinds:
            words += "to", " or ".join(with_article(kind.name.lower()) for kind in sorted(action.kinds))
        return " ".join(filter(None, [*words, verb.definition.particle if isinstance(verb, Term) else ""]))

    def modifier(self, modifier: Modifier, is_last: bool = True) -> str:
        name = PREPOSITIONS.get(modifier.name, modifier.name.replace("_", " "))
        if modifier.operand:
            return f"{name} {self.operand(modifier.operand, with_side=name == 'for')}"
        if modifier.action:
            return f"{name} {self.inner_action(modifier.action, in_ing=True, is_last=is_last)}"
        if modifier.condition:
            words = self.condition(modifier.condition)
            return f"{name} {words}" if is_last and " or " not in words else f"{name} ({words})"
        if modifier.options:
            return " or ".join(self.modifier(option, is_last=False) for option in modifier.options)
        return f"with forces of {_strength(modifier.kinds)} strength" if name == "forces" else name

    def condition(self, condition: Condition) -> str:
        match condition:
            case Exists():
                return self._exists(condition)
            case Census():
                return self._census(condition)
            case GameState():
                return _state(condition)
            case Prospect():
                return (
                    f"{PROSPECTS[condition.name].format(PLAYERS[condition.side])} {self.inner_action(condition.action)}"
                )
            case Named():
                return condition.term.name if condition.side is Side.YOU else said_of_the_opponent(condition.term.name)
            case Connective():
                return f" {condition.conjunction} ".join(map(self.clause, condition.parts))
        if condition.negated:
            words = self.clause(condition.condition)
            is_simple = isinstance(condition.condition, GameState | Named | Prospect)
            return (is_simple and denial_of(words)) or f"{DENIAL} {words}"
        return self.condition(condition.condition)

    def clause(self, condition: Condition) -> str:
        while isinstance(condition, Scope) and not condition.negated:
            condition = condition.condition
        words = self.condition(condition)
        return f"({words})" if isinstance(condition, Connective) or words.startswith(DENIAL) else words

    def _exists(self, clause: Exists) -> str:
        phrase = clause.phrase
        if clause.predicate:
            parts = (self.predicate(part, is_plural(phrase)) for part in clause.predicate.parts)
            return f"{self.operand(phrase)} {' and '.join(parts)}"
        opening = "there is" if clause.holder is None and not is_plural(phrase) else HAS[clause.holder]
        return f"{opening} {self.phrase(phrase)}"

    def _census(self, census: Census) -> str:
        left, right = census.left, census.right
        if right and census.by_strength:
            return (
                f"{self.operand(left.phrase)} outweigh{'s' * (not is_plural(left.phrase))} {self.operand(right.phrase)}"
            )
        if right is None:
            other = PLAYERS[(left.holder or Side.YOU).other]
        else:
            other = f"{HAS[right.holder]} " * (right.holder != left.holder) + self.operand(right.phrase, bare=True)
        than = "than" if census.comparison in "<>" else "as"
        return f"{HAS[left.holder]} {CENSUS[census.comparison]} {self.operand(left.phrase, bare=True)} {than} {other}"


def _says_on(modifier: Modifier) -> bool:
    return (modifier.options[0] if modifier.options else modifier).name == "lands_on"


def _runs_on(action: Action) -> bool:
    return bool(action.parts) or any(each.action or each.condition or each.options for each in action.modifiers)


def _strength(kinds: frozenset[Kind]) -> str:
    strengths = sorted(kinds, key=STRENGTH.__getitem__)
    if not kinds:
        return "less than pawn"
    if STRENGTH[strengths[0]] == STRENGTH[strengths[-1]]:
        return strengths[0].name.lower()
    return f"at least {strengths[0].name.lower()}" if Kind.KING in kinds else f"at most {strengths[-1].name.lower()}"


def _state(state: GameState) -> str:
    match state.name:
        case "in_check":
            return f"{IS[state.side]} in check"
        case "white" | "black":
            return f"{IS[state.side]} {state.name.capitalize()}"
        case "turn":
            return "it is your move" if state.side is Side.YOU else "it is your opponent's move"
        case "move_number":
            return f"it is { {'<': 'before ', '>': 'after '}.get(state.comparison, '') }move {state.number}"
        case "even_material":
            return "material is equal"
        case "material":
            margin = f" by {COMPARISON_WORDS[state.comparison]} {in_number_words(state.number, 'pawn')}"
            lead = "ahead" if state.side is Side.YOU else "behind"
            return f"you are {lead} in material{'' if (state.comparison, state.number) == ('>=', 1) else margin}"
    return f"{PLAYERS[state.side]} {state.name.replace('may_', 'may still ')}"
