"""What each verb and modifier says of a move."""

import re

from marla.language import meaning as m
from marla.language.geometry import FILE_LETTERS, FILES, RANKS, mirrored, square_mask
from marla.language.lowering.domains import side_of
from marla.language.lowering.logic import Body, Context, Item, all_of, any_of, differs, is_of, negation, related, some
from marla.language.lowering.qualifiers import QualifierLowering, require
from marla.language.meaning import Kind, Relation, Side
from marla.language.problems import Mistake
from marla.language.syntax import lexicon
from marla.language.syntax.lexicon import Role, Verb
from marla.language.syntax.relations import Takes
from marla.language.syntax.tree import EVERY, SOME, Action, Modifier, Phrase, Several, Term
from marla.language.syntax.vocabulary import role_of

SIMPLE = {
    "advance": Relation.ADVANCES,
    "retreat": Relation.RETREATS,
    "recapture": Relation.RECAPTURES,
    "give check": Relation.GIVES_CHECK,
    "give mate": Relation.GIVES_MATE,
    "castle kingside": Relation.CASTLES_KINGSIDE,
    "castle queenside": Relation.CASTLES_QUEENSIDE,
    "repeat the position": Relation.REPEATS,
}
SAN = re.compile(r"([KQRBN])?([a-h])?([1-8])?(x)?([a-h][1-8])=?([qrbnQRBN])?")
KINDS_BY_LETTER = dict(zip("pnbrqk", Kind, strict=True))


class StrategyLowering(QualifierLowering):
    def moves(self, action: Action, player: Side, context: Context, mover: Item | None = None) -> m.Select:
        move = self.new(m.Moves(player), player, mover.kinds if mover else m.ALL_KINDS)
        moves_it = related(Relation.MOVES, move, mover) if mover else m.TRUE
        return m.Select(move.variable, all_of(moves_it, self.matches(action, move, context, mover is not None)))

    def can_play(self, action: Action, player: Side, context: Context, mover: Item | None = None) -> m.Test:
        return m.Count(self.moves(action, player, context, mover))

    def matches(self, action: Action, move: Item, context: Context, names_mover: bool = False) -> m.Test:
        move = move._replace(kinds=move.kinds & moving_kinds(action))
        names_mover = names_mover or _names_mover(action)
        context = context._replace(mover=move, may_listen=False)

        def build(inner: Context) -> m.Test:
            verb = self._verb(action, move, inner, names_mover)
            modifiers = [self._modifier(modifier, move, inner, names_mover) for modifier in action.modifiers]
            may_castle = Kind.KING not in move.kinds or _matches_castling(action, names_mover)
            return all_of(m.TRUE if may_castle else m.Not(_castles(move)), verb, *modifiers)

        if action.moved_man is None:
            return self.binding(action.binders, context, build)
        # Its kind is left open, since a promotion changes it.
        man = self.new(m.MEN, move.side)
        inner = context.knowing(action.moved_man, man)
        return some(man, related(Relation.MOVES, move, man), self.binding(action.binders, inner, build))

    def _verb(self, action: Action, move: Item, context: Context, names_mover: bool) -> m.Test:
        verb = action.verb
        if isinstance(verb, Term):
            return self._defined(action, verb, move, context, names_mover)
        if verb is lexicon.EITHER:
            return any_of([self.matches(part, move, context, names_mover) for part in action.parts])
        if action.parts:
            return self._foresight(action, move, context)
        if verb.role in (Role.TARGET, Role.WARD):
            return self._aim(action, verb, move, context)
        if verb.role in (Role.PRODUCT, Role.COUNTED):
            return self._change(action, move, context)
        if verb.name == "trade":
            return self._trade(action, move, context)
        build = self._moves if verb.role is Role.MOVER else self._captures
        return all_of(
            self._plain_verb(action, move, context), *(build(each, move, context) for each in action.operands)
        )

    def _plain_verb(self, action: Action, move: Item, context: Context) -> m.Test:
        name = action.verb.name
        if name in SIMPLE:
            return related(SIMPLE[name], move)
        if name == "promote":
            return any_of(related(Relation.PROMOTES, move, steps=kind) for kind in sorted(map(int, action.kinds)))
        if name == "capture" and not action.operands:
            return self._is_a_capture(move)
        if name == "play":
            return self._written(action, move, context)
        return _castles(move) if name == "castle" else m.TRUE

    def _is_a_capture(self, move: Item) -> m.Test:
        victim = self.new(m.MEN)
        return some(victim, related(Relation.CAPTURES, move, victim))

    def _moves(self, phrase: Phrase, move: Item, context: Context) -> m.Test:
        def body(man: Item, _: Context) -> m.Test:
            if not man.is_man:
                raise Mistake("only a man can be moved, and this is a place", phrase.at)
            return related(Relation.MOVES, move, man)

        return self.quantified(phrase, _naming_the_mover(phrase, context), body)

    def _captures(self, phrase: Phrase, move: Item, context: Context) -> m.Test:
        def body(man: Item, _: Context) -> m.Test:
            if not man.is_man:
                raise Mistake('only a man can be captured. For a place, write "capture on ..."', phrase.at)
            return related(Relation.CAPTURES, move, man)

        return self.quantified(phrase, context, body)

    def _trade(self, action: Action, move: Item, context: Context) -> m.Test:
        tests = [_evenly(move)]
        for phrase in action.operands:
            is_theirs = side_of(phrase, context) not in (None, move.side)
            tests.append((self._captures if is_theirs else self._moves)(phrase, move, context))
        if not any(modifier.name == "for" for modifier in action.modifiers):
            tests.append(self._is_a_capture(move))
        return all_of(*tests)

    def _aim(self, action: Action, verb: Verb, move: Item, context: Context) -> m.Test:
        assert move.side is not None
        side = move.side if verb.role is Role.WARD else move.side.other

        def aimed(relation: Relation, is_new: bool = False) -> Body:
            def body(target: Item, _: Context) -> m.Test:
                tests = [related(relation, move, target)]
                tests += [m.Not(related(Relation.COVERED, move, target))] if is_new else []
                if target.is_man and relation is Relation.UNCOVERS:
                    tests.append(m.Not(related(Relation.CAPTURES, move, target)))
                return all_of(is_of(target, side) if target.is_man and target.side is not side else m.TRUE, *tests)

            return body

        first = action.operands[0]
        apart = [move] if first.referent else []
        if verb.name == "pin":
            return self._pin(action.operands, move, context)
        if verb.name == "uncover an attack on":
            return self.quantified(first, context, aimed(Relation.UNCOVERS))
        is_joined = isinstance(first.head, Several) and first.head.conjunction == "and" and not first.head.is_list
        if len(action.operands) > 1 or (is_joined and first.is_plain):
            targets = action.operands if len(action.operands) > 1 else first.options
            return self._all_at_once(targets, [], aimed(Relation.COVERS), move, context)
        if first.quantity == SOME:
            return self.quantified(first, context, aimed(Relation.COVERS, is_new=True), apart)
        afterwards = self.quantified(first, context, aimed(Relation.COVERS))
        if not first.quantity.implies_one and first.quantity.number == 0 and first.quantity != EVERY:
            return afterwards
        unbound = context._replace(hoisted=frozenset())
        return all_of(afterwards, self.quantified(first, unbound, aimed(Relation.COVERS, is_new=True), quantity=SOME))

    def _all_at_once(
        self, phrases: list[Phrase], found: list[Item], covers: Body, move: Item, context: Context
    ) -> m.Test:
        """Each is attacked or defended, no two are the same, and one is so newly."""
        if not phrases:
            return any_of(m.Not(related(Relation.COVERED, move, target)) for target in found)
        first, rest = phrases[0], phrases[1:]
        if first.quantity != SOME:
            unbound = context._replace(hoisted=frozenset())
            enough = self.quantified(first, unbound, covers, found)
            if not first.quantity.implies_one:
                return all_of(enough, self._all_at_once(rest, found, covers, move, context))

        def body(target: Item, inner: Context) -> m.Test:
            distinct = [
                negation(self.identical(target, other)) for other in found if not (target.is_man or other.is_man)
            ]
            return all_of(
                covers(target, inner), *distinct, self._all_at_once(rest, [*found, target], covers, move, inner)
            )

        test = self.quantified(first, context, body, [*found, move], SOME)
        return test if first.quantity == SOME else all_of(enough, test)

    def _pin(self, phrases: list[Phrase], move: Item, context: Context) -> m.Test:
        def pinned(man: Item, inner: Context) -> m.Test:
            def behind(other: Item, _: Context) -> m.Test:
                require(Takes.MEN, other, "pin to", phrases[1].at)
                return related(Relation.PINS_TO, move, man, other)

            require(Takes.MEN, man, "pin", phrases[0].at)
            return (
                self.quantified(phrases[1], inner, behind)
                if phrases[1:]
                else related(Relation.PINS_TO_STRONGER, move, man)
            )

        return self.quantified(phrases[0], context, pinned)

    def _change(self, action: Action, move: Item, context: Context) -> m.Test:
        phrase = action.operands[0]
        later, now = self.after(context, action.at), context._replace(mover=None)
        is_joined = isinstance(phrase.head, Several) and phrase.head.conjunction == "and" and not phrase.head.is_list
        tests = []
        for part in phrase.options if is_joined and phrase.is_plain else [phrase]:
            before, after = m.Size(self.select(part, now)), m.Later(move.variable, m.Size(self.select(part, later)))
            more, fewer = (after, before) if action.verb.name == "create" else (before, after)
            comparison, number = part.quantity
            if comparison == "every":
                if action.verb.name == "create":
                    raise Mistake("say how many to create, or leave the number out", part.at)
                tests += [m.Compare(more, ">", fewer), m.Compare(after, "==", m.Constant(0))]
            elif part.quantity == SOME or (not number and comparison == "=="):
                tests.append(m.Compare(more, ">" if number else "<=", fewer))
            else:
                tests += [m.Compare(more, ">", fewer), m.Compare(more, comparison, fewer, number)]
        return all_of(*tests)

    def _foresight(self, action: Action, move: Item, context: Context) -> m.Test:
        assert move.side is not None
        player = move.side if action.verb is lexicon.THREATEN else move.side.other
        player = player if action.player is None else context.side(action.player)
        able_later = self.can_play(action.parts[0], player, self.after(context, action.at))
        if action.verb is lexicon.ALLOW:
            return m.After(move.variable, able_later)
        able_now = self.can_play(action.parts[0], player, context._replace(hoisted=frozenset()))
        if action.verb is lexicon.PREVENT:
            return all_of(able_now, m.After(move.variable, m.Not(able_later)))
        return all_of(m.Not(related(Relation.GIVES_CHECK, move)), m.Not(able_now), m.After(move.variable, able_later))

    def _defined(self, action: Action, verb: Term, move: Item, context: Context, names_mover: bool) -> m.Test:
        content, parameter = verb.body.content, verb.body.parameter
        assert isinstance(content, Action) and move.side is not None
        inside = context.inside_term(move.side)
        is_mover = verb.body.role is Role.MOVER

        def applied(item: Item | None, _: Context) -> m.Test:
            inner = inside.knowing(parameter, item) if parameter and item else inside
            with self.writing_out(verb, action.at):
                fits = self.is_one_of(parameter, item, inner) if parameter and item and verb.definition.noun else m.TRUE
                inner = inner._replace(stand_in=None if is_mover else parameter)
                return all_of(fits, self.matches(content, move, inner, names_mover))

        if not action.operands:
            return applied(None, context)
        phrase = action.operands[0]
        context = context._replace(exempt=phrase, is_mover=is_mover, stand_in=None)
        return self.quantified(phrase, context, applied)

    def _written(self, action: Action, move: Item, context: Context) -> m.Test:
        if action.san[0] == "O":
            return related(Relation.CASTLES_KINGSIDE if len(action.san) == 3 else Relation.CASTLES_QUEENSIDE, move)
        parts = SAN.fullmatch(action.san)
        assert parts
        letter, file, rank, captures, landing, promoted = (part.lower() if part else "" for part in parts.groups())
        origin = (FILES[FILE_LETTERS.index(file)] if file else sum(FILES)) & (
            RANKS[int(rank) - 1] if rank else sum(RANKS)
        )
        if not (letter or file):
            origin &= FILES[FILE_LETTERS.index(landing[0])]
        man, square = self.new(m.MEN), self.new(m.SQUARES)
        turn = (lambda mask: mask) if context.you is Side.YOU else mirrored
        kinds = frozenset({KINDS_BY_LETTER[letter or "p"]})
        tests = [
            m.Not(_castles(move)),
            some(
                man,
                is_of(man, move.side, kinds),
                m.Among(man.variable, turn(origin)),
                related(Relation.MOVES, move, man),
            ),
            some(
                square, m.Among(square.variable, turn(square_mask(landing))), related(Relation.LANDS_ON, move, square)
            ),
        ]
        if not letter and landing[1] in "18":
            tests.append(related(Relation.PROMOTES, move, steps=int(KINDS_BY_LETTER[promoted or "q"])))
        return all_of(*tests, self._is_a_capture(move) if captures else m.TRUE)

    def _modifier(self, modifier: Modifier, move: Item, context: Context, names_mover: bool) -> m.Test:
        if modifier.operand:
            return self._with_operand(modifier.name, modifier.operand, move, context)
        if modifier.action:
            test = self.matches(modifier.action, move, context)
            return test if modifier.name == "while" else negation(test)
        if modifier.condition and modifier.name == "so_that":
            return m.After(move.variable, self.condition(modifier.condition, self.after(context, modifier.at)))
        if modifier.condition:
            return self.condition(modifier.condition, context._replace(mover=None))
        match modifier.name:
            case "either":
                return any_of([self._modifier(option, move, context, names_mover) for option in modifier.options])
            case "forces":
                man = self.new(m.MEN)
                return (
                    some(man, is_of(man, move.side, modifier.kinds), related(Relation.MOVES, move, man))
                    if modifier.kinds
                    else m.FALSE
                )
            case "safely":
                return m.Not(related(Relation.LOSES, move))
            case "evenly":
                return _evenly(move)
        return related(Relation.PROFITS if modifier.name == "at_a_profit" else Relation.LOSES, move)

    def _with_operand(self, name: str, phrase: Phrase, move: Item, context: Context) -> m.Test:
        if name in ("with", "for"):
            return (self._moves if name == "with" else self._captures)(phrase, move, context)
        if name in ("toward", "away_from"):
            if not phrase.quantity.implies_one and phrase.quantity != EVERY:
                raise Mistake("a distance is to the nearest of these, so they take no number", phrase.at)
            approach = m.Approach(move.variable, self.select(phrase, context, [move] if phrase.referent else []))
            return m.Compare(approach, ">" if name == "toward" else "<", m.Constant(0))

        def body(place: Item, _: Context) -> m.Test:
            starts, lands = related(Relation.MOVES, move, place), related(Relation.LANDS_ON, move, place)
            if name in ("from", "out_of"):
                require(Takes.PLACES, place, "from", phrase.at)
                return all_of(starts, m.Not(lands)) if name == "out_of" and place.is_region else starts
            return (
                all_of(lands, m.Not(starts))
                if name == "to" and place.is_region
                else all_of(lands, differs(place, move))
            )

        return self.quantified(phrase, context, body)


def _castles(move: Item) -> m.Test:
    return any_of(related(wing, move) for wing in (Relation.CASTLES_KINGSIDE, Relation.CASTLES_QUEENSIDE))


def _evenly(move: Item) -> m.Test:
    return all_of(m.Not(related(Relation.PROFITS, move)), m.Not(related(Relation.LOSES, move)))


def _naming_the_mover(phrase: Phrase, context: Context) -> Context:
    return context._replace(exempt=phrase, is_mover=True, stand_in=None)


def _movers(action: Action) -> list[Phrase]:
    is_mover = role_of(action.verb) is Role.MOVER and action.verb.name != "trade"
    movers = [modifier.operand for modifier in action.modifiers if modifier.name == "with" and modifier.operand]
    return [phrase for phrase in (action.operands[:1] if is_mover else []) + movers if phrase.quantity.implies_one]


def moving_kinds(action: Action) -> frozenset[Kind]:
    forces = [modifier.kinds for modifier in action.modifiers if modifier.name == "forces"]
    return m.ALL_KINDS.intersection(*forces, *(phrase.category.kinds for phrase in _movers(action)))


def _names_mover(action: Action) -> bool:
    options = (option for modifier in action.modifiers for option in (modifier, *modifier.options))
    return bool(_movers(action)) or any(option.name in ("with", "forces") for option in options)


def _matches_castling(action: Action, names_mover: bool) -> bool:
    verb = action.verb
    if isinstance(verb, Term) or verb in (lexicon.EITHER, lexicon.PLAY) or verb.name.startswith("castle"):
        return True
    looks_after = verb.name == "move" and any(modifier.name == "so_that" for modifier in action.modifiers)
    return (verb.may_castle or looks_after) and not names_mover
