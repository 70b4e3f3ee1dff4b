"""What each qualifier and built-in adjective says."""

from collections.abc import Callable, Sequence

from marla.language import meaning as m
from marla.language.geometry import FILES, RANKS, union
from marla.language.lowering.domains import fixed_masks
from marla.language.lowering.logic import (
    Context,
    Item,
    all_of,
    any_of,
    by_side,
    differs,
    is_of,
    negation,
    related,
    some,
)
from marla.language.lowering.phrases import PhraseLowering, Rivals
from marla.language.meaning import Kind, Relation, Side, Trait
from marla.language.problems import Mistake
from marla.language.syntax.relations import RELATIONS, Takes
from marla.language.syntax.tree import (
    EVERY,
    SOME,
    Able,
    Action,
    Condition,
    Facing,
    Junction,
    Link,
    Phrase,
    Provided,
    Qualifier,
    Quality,
    Recalled,
    Step,
    With,
)

DIRECT = {
    "on": Relation.ON,
    "next_to": Relation.NEXT_TO,
    "within": Relation.WITHIN,
    "same_file": Relation.SAME_FILE,
    "neighboring_file": Relation.NEIGHBORING_FILE,
    "same_rank": Relation.SAME_RANK,
    "same_diagonal": Relation.SAME_DIAGONAL,
    "same_wing": Relation.SAME_WING,
    "same_color": Relation.SAME_COLOR,
    "opposite_color": Relation.OPPOSITE_COLOR,
    "attacks": Relation.ATTACKS,
    "defends": Relation.DEFENDS,
    "pinned_to": Relation.PINNED_TO,
    "winnable": Relation.CAN_BE_WON,
    "reach": Relation.CAN_REACH,
    "has_moved": Relation.HAS_MOVED,
    "stronger_than": Relation.STRONGER,
}
REVERSED = {"attacked": Relation.ATTACKS, "defended": Relation.DEFENDS, "weaker_than": Relation.STRONGER}
# Nothing stands in these relations to itself, so it need not be said that a man is not its own Y.
IRREFLEXIVE = {*REVERSED, "next_to", "neighboring_file", "opposite_color", "attacks", "defends", "stronger_than"}
IRREFLEXIVE |= {"pinned_to", "between", "x_rays", "x_rayed", "pins", "pinned", "on"}
OPPOSITES = {
    "unattacked": "attacked",
    "undefended": "defended",
    "unpinned": "pinned",
    "dark": "light",
    "dark-squared": "light",
    "empty": "occupied",
}
FILE_OFFSETS = {"": (0,), "same_file": (0,), "neighboring_file": (-1, 1), "either_file": (-1, 0, 1)}
FURTHEST = 7


def require(takes: Takes, item: Item, words: str, at: int) -> None:
    fits = {Takes.MEN: item.is_man, Takes.PLACES: not item.is_man, Takes.POINTS: not item.is_region}
    if not fits.get(takes, True):
        found = "a man" if item.is_man else "a region" if item.is_region else "a square"
        raise Mistake(f'"{words}" needs {takes.value} here, and this is {found}', at)


class QualifierLowering(PhraseLowering):
    def condition(self, condition: Condition, context: Context) -> m.Test:
        raise NotImplementedError

    def can_play(self, action: Action, player: Side, context: Context, mover: Item | None = None) -> m.Test:
        raise NotImplementedError

    def qualifier(self, qualifier: Qualifier, item: Item, context: Context, rivals: Rivals) -> m.Test:
        context = context._replace(may_listen=False)
        test = self.binding(qualifier.binders, context, lambda inner: self._positive(qualifier, item, inner, rivals))
        return negation(test) if qualifier.negated else test

    def _positive(self, qualifier: Qualifier, item: Item, context: Context, rivals: Rivals) -> m.Test:
        match qualifier:
            case Junction():
                tests = [self.qualifier(part, item, context, rivals) for part in qualifier.parts]
                return all_of(*tests) if qualifier.conjunction == "and" else any_of(tests)
            case Quality():
                return self._quality(qualifier, item, context, rivals)
            case With():
                subject = qualifier.operands[0]
                return self.predicated(subject, qualifier.relation, context, [item])
            case Able():
                require(Takes.MEN, item, "can", qualifier.at)
                return by_side(
                    item, lambda man, side: self.can_play(qualifier.action, side, _sure_of(man, context), man)
                )
            case Provided():
                return self.condition(qualifier.condition, context)
            case Recalled():
                raise Mistake("only a later step of a combination can ask what a man did before", qualifier.at)
            case Facing() | Step():
                return self._facing(qualifier, item, context)
        assert isinstance(qualifier, Link)
        return self._link(qualifier, item, context, rivals)

    def predicated(self, subject: Phrase, predicate: Junction, context: Context, apart: Sequence[Item] = ()) -> m.Test:
        def body(item: Item, inner: Context) -> m.Test:
            rivals = self.rivals_of(subject, context)
            return all_of(*(self.qualifier(part, item, inner, rivals) for part in predicate.parts))

        # A relation to "it" already leaves the man out of its own Y.
        return self.quantified(
            subject, context, body, apart if subject.quantity == EVERY or not predicate.parts else ()
        )

    def _quality(self, quality: Quality, item: Item, context: Context, rivals: Rivals) -> m.Test:
        if quality.terms:
            return any_of(
                [
                    self.man(term, item, None, context, quality.at)
                    if item.is_man
                    else self.place(term, item, context.you, context, quality.at)
                    for term in quality.terms
                    if term.category.is_man == item.is_man
                ]
            )
        name = quality.adjective.built_in
        if name in ("weakest", "strongest", "pinned", "unpinned", "unmoved"):
            require(Takes.MEN, item, name, quality.at)
        if name in ("weakest", "strongest"):
            return self._best(item, rivals, lambda man: m.TraitOf(Trait.STRENGTH, man.variable), name == "strongest")
        if name in ("most advanced", "least advanced"):
            require(Takes.POINTS, item, name, quality.at)
            return self._best(item, rivals, lambda point: rank_of(point, context), name == "most advanced")
        test = self._adjective(OPPOSITES.get(name, name), item, context)
        return negation(test) if name in OPPOSITES else test

    def _adjective(self, name: str, item: Item, context: Context) -> m.Test:
        if name in ("attacked", "defended"):
            return m.Count(self._coverers(name, item, context))
        if name in ("light", "light-squared"):
            return related(Relation.LIGHT, item)
        if name == "unmoved":
            return m.Not(related(Relation.HAS_MOVED, item))
        man = self.new(m.MEN)
        if name == "pinned":
            return some(man, is_of(man, item.side, frozenset({Kind.KING})), related(Relation.PINNED_TO, item, man))
        return some(man, related(Relation.ON, man, item))

    def _coverers(self, name: str, item: Item, context: Context) -> m.Select:
        viewer = item.side if item.is_man else context.you
        man = self.new(m.MEN, viewer if viewer is None or name == "defended" else viewer.other)
        tests = is_of(man, man.side), differs(man, context.mover if context.mover != item else None)
        return m.Select(man.variable, all_of(*tests, related(REVERSED[name], man, item)))

    def _best(self, item: Item, rivals: Rivals, measure: Callable[[Item], m.Measure], highest: bool) -> m.Test:
        rival = self.new(item.variable.domain, None, item.kinds)
        return m.Best(item.variable, m.Select(rival.variable, rivals(rival)), measure(rival), highest)

    def _facing(self, qualifier: Facing | Step, item: Item, context: Context) -> m.Test:
        def body(other: Item, _: Context) -> m.Test:
            side = None if other.is_man else context.you
            return any_of(
                related(
                    relation,
                    item,
                    other,
                    side=side if relation is not Relation.SAME_RANK else None,
                    steps=steps,
                    files=files,
                )
                for relation, steps, files in _offsets(qualifier)
            )

        operand = qualifier.operands[0]
        is_reflexive = (Relation.STEP, 0, 0) in _offsets(qualifier) or (Relation.SAME_RANK, 0, 0) in _offsets(qualifier)
        return self.quantified(operand, context, body, [item] if is_reflexive or operand.quantity == EVERY else [])

    def _link(self, link: Link, item: Item, context: Context, rivals: Rivals) -> m.Test:
        entry = RELATIONS[link.name]
        words = entry.wording.partition(" {")[0]
        require(entry.subject, item, words, link.at)
        if entry.as_a_set:
            return self._against_a_set(link, item, context, rivals)
        if link.name == "on" and link.operands[0].is_fixed and (masks := fixed_masks(link.operands[0], context)):
            return m.Among(item.variable, union(masks))

        def operands(found: list[Item], inner: Context) -> m.Test:
            if len(found) == len(link.operands):
                return self._relation(link, item, found, inner)
            phrase = link.operands[len(found)]

            def body(other: Item, inner: Context) -> m.Test:
                require(entry.operands[len(found)], other, words.removeprefix("is "), phrase.at)
                return operands([*found, other], inner)

            is_apart = link.name not in IRREFLEXIVE or phrase.quantity == EVERY
            return self.quantified(phrase, inner, body, [item] if is_apart else [])

        return operands([], context)

    def _relation(self, link: Link, item: Item, others: list[Item], context: Context) -> m.Test:
        name = link.name
        if name in DIRECT:
            return related(
                DIRECT[name], item, *others, steps=min(link.number, FURTHEST) if name == "within" else link.number
            )
        if name in REVERSED:
            return related(REVERSED[name], others[0], item)
        match name:
            case "either_file":
                return any_of(related(each, item, *others) for each in (Relation.SAME_FILE, Relation.NEIGHBORING_FILE))
            case "opposite_wing":
                return m.Not(related(Relation.SAME_WING, item, *others))
            case "between":
                return related(_betweenness(item), item, *others)
            case "just_moved" | "moved_last_turn":
                return related(
                    Relation.LAST_MOVED, item, side=context.you.other if name == "just_moved" else context.you
                )
            case "just_vacated" | "vacated_last_turn":
                side = context.you.other if name == "just_vacated" else context.you
                return related(Relation.LAST_LEFT, item, side=side)
            case "knights_move" | "bishops_move" | "rooks_move" | "queens_move":
                return related(Relation.A_MOVE_FROM, item, *others, steps=int(m.Kind[name[: -len("s_move")].upper()]))
            case "attacked_more" | "defended_more":
                attackers, defenders = (
                    m.Size(self._coverers(each, item, context)) for each in ("attacked", "defended")
                )
                return m.Compare(attackers, ">" if name == "attacked_more" else "<", defenders)
            case "capturable":
                return by_side(item, self._can_be_captured)
            case "more_advanced" | "less_advanced":
                return self._advancement(item, ">" if name == "more_advanced" else "<", others[0], context)
        near, far = (item, others[0]) if name in ("x_rays", "pins") else (others[0], item)
        return self._along_a_line(name in ("pins", "pinned"), near, far, others[1:], context)

    def _can_be_captured(self, man: Item, side: Side) -> m.Test:
        move = self.new(m.Moves(side.other))
        return some(move, related(Relation.CAPTURES, move, man))

    def _advancement(self, item: Item, comparison: m.Comparison, other: Item, context: Context) -> m.Test:
        if not other.is_region:
            return m.Compare(rank_of(item, context), comparison, rank_of(other, context))
        square = self.new(m.SQUARES)
        return some(square, related(Relation.ON, square, other), self._advancement(item, comparison, square, context))

    def _along_a_line(self, pins: bool, slider: Item, target: Item, third: list[Item], context: Context) -> m.Test:
        man = third[0] if third else self.new(m.MEN)
        if pins:
            sides = related(Relation.SAME_SIDE, target, man), m.Not(related(Relation.SAME_SIDE, slider, target))
            test = all_of(related(Relation.X_RAYS, slider, man, target), *sides)
        else:
            test = related(Relation.X_RAYS, slider, target, man)
        return test if third else some(man, is_of(man, None, frozenset({Kind.KING}) if pins else m.ALL_KINDS), test)

    def _against_a_set(self, link: Link, item: Item, context: Context, rivals: Rivals) -> m.Test:
        first = link.operands[0]

        def distance(origin: Item) -> m.Measure:
            return m.Distance(origin.variable, self.select(first, context, [origin]))

        if link.name == "identity":
            return self._identity(first, item, context)
        if link.name in ("nearest", "furthest"):
            return self._best(item, rivals, distance, link.name == "furthest")
        if link.name in ("closer", "further"):
            comparison: m.Comparison = "<" if link.name == "closer" else ">"
            second = link.operands[1]
            quantity = EVERY if second.quantity == SOME else None
            test = self.quantified(
                second,
                context,
                lambda other, _: m.Compare(distance(item), comparison, distance(other)),
                [item],
                quantity,
            )
            return all_of(test, self._has_a_rival(item, second, context)) if quantity else test
        verb, _, extreme = link.name.partition("_")
        return self._best(
            item, rivals, lambda man: self.how_many(first, DIRECT[verb], man, context), extreme == "highest"
        )

    def _has_a_rival(self, item: Item, phrase: Phrase, context: Context) -> m.Test:
        """Your only queen is not closer to anything than your queen is."""
        if not phrase.category.is_man or differs(item, self.item_for(phrase, context)) == m.TRUE:
            return m.TRUE
        is_among = self.quantified(phrase, context, lambda other, _: related(Relation.ON, item, other))
        return any_of([negation(is_among), self.quantified(phrase, context, lambda *_: m.TRUE, [item])])

    def how_many(
        self, phrase: Phrase, relation: Relation, man: Item, context: Context, of_it: bool = False
    ) -> m.Measure:
        """How many of the phrase's items the man attacks or defends, or with `of_it` how many do that to it."""
        select = self.select(phrase, context)
        other = Item(select.variable)
        if of_it:
            require(Takes.MEN, other, relation.name.lower(), phrase.at)
        pair = (other, man) if of_it else (man, other)
        return m.Size(m.Select(select.variable, all_of(select.test, related(relation, *pair))))

    def _identity(self, phrase: Phrase, item: Item, context: Context) -> m.Test:
        test = self.is_one_of(phrase, item, context._replace(exempt=phrase, is_mover=False, hoisted=frozenset()))
        return test if phrase.quantity.implies_one or phrase.quantity == EVERY else negation(test)


def rank_of(point: Item, context: Context) -> m.Measure:
    return m.TraitOf(Trait.RANK, point.variable, None if point.is_man else context.you)


def _sure_of(man: Item, context: Context) -> Context:
    items = {phrase: man if item.variable == man.variable else item for phrase, item in context.items.items()}
    return context._replace(items=items)


def _betweenness(item: Item) -> Relation:
    if isinstance(item.variable.domain, m.Regions):
        for lines, relation in ((FILES, Relation.BETWEEN_FILES), (RANKS, Relation.BETWEEN_RANKS)):
            if set(item.variable.domain.masks) <= set(lines):
                return relation
    return Relation.BETWEEN


def _offsets(qualifier: Facing | Step) -> list[tuple[Relation, int, int]]:
    if isinstance(qualifier, Step):
        return [(Relation.STEP, qualifier.ahead, qualifier.kingward)]
    found = []
    for direction in qualifier.directions:
        steps = {"ahead": 1, "level": 0, "behind": -1}[direction]
        if not (steps or qualifier.files):
            found.append((Relation.SAME_RANK, 0, 0))
        elif qualifier.directly or not steps:
            found += [(Relation.STEP, steps, files) for files in FILE_OFFSETS[qualifier.files]]
        else:
            relation = Relation.AHEAD if steps > 0 else Relation.BEHIND
            found += [(relation, 0, files) for files in FILE_OFFSETS[qualifier.files]]
    return found
