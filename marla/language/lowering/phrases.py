"""Phrases: their quantities, their nouns, and the terms that those stand for."""

from collections.abc import Callable, Sequence

from marla.language import meaning as m
from marla.language.geometry import union
from marla.language.lowering.domains import domain_of, domain_of_noun, fixed_masks, masks_of, side_of
from marla.language.lowering.logic import (
    Body,
    Context,
    Item,
    Variables,
    all_of,
    any_of,
    by_side,
    differs,
    is_of,
    negation,
    related,
    some,
)
from marla.language.meaning import Relation, Side
from marla.language.syntax.lexicon import Noun
from marla.language.syntax.relations import is_superlative
from marla.language.syntax.tree import EVERY, NO, SOME, Phrase, Qualifier, Quantity, Several, Term

Rivals = Callable[[Item], m.Test]  # that an item is among those from which a superlative picks


class PhraseLowering(Variables):
    def qualifier(self, qualifier: Qualifier, item: Item, context: Context, rivals: Rivals) -> m.Test:
        raise NotImplementedError

    def item_for(self, phrase: Phrase, context: Context) -> Item:
        domain = domain_of(phrase, context)
        return self.new(domain, side_of(phrase, context) if domain == m.MEN else None, phrase.category.kinds)

    def hoist(self, phrases: Sequence[Phrase], context: Context) -> tuple[list[Item], Context]:
        items = []
        for phrase in phrases:
            if phrase not in context.hoisted:
                items.append(self.item_for(phrase, context))
                context = _hoisting(phrase, items[-1], context)
        return items, context

    def binding(self, binders: Sequence[Phrase], context: Context, build: Callable[[Context], m.Test]) -> m.Test:
        items, context = self.hoist(binders, context)
        test = build(context)
        for item in reversed(items):
            test = some(item, test)
        return test

    def quantified(
        self, phrase: Phrase, context: Context, body: Body, apart: Sequence[Item] = (), quantity: Quantity | None = None
    ) -> m.Test:
        """That as many of the phrase's items as it says pass the body. No man in `apart` is one of them."""
        if phrase.referent:
            item = context.items[phrase.referent]
            others = [*apart, context.mover] if phrase.referent is context.stand_in else apart
            test = self.binding(phrase.binders, context.knowing(phrase, item), lambda inner: body(item, inner))
            return all_of(*(differs(item, other) for other in others), test)
        quantity = quantity or phrase.quantity
        if isinstance(phrase.head, Several) and self._is_taken_apart(phrase, phrase.head, context):
            return self._each_part(phrase, phrase.head, context, body, apart, quantity)
        if phrase not in context.hoisted:
            return self._counted(phrase, context, body, apart, quantity)
        witness = self._passes(phrase, context.items[phrase], context, body, apart)
        return witness if quantity == SOME else all_of(self._counted(phrase, context, body, apart, quantity), witness)

    def _counted(
        self, phrase: Phrase, context: Context, body: Body, apart: Sequence[Item], quantity: Quantity
    ) -> m.Test:
        item = self.item_for(phrase, context)
        if quantity != SOME:
            context = context._replace(hoisted=frozenset())
        if quantity.comparison == "every":
            return m.Not(some(item, self._passes(phrase, item, context, lambda *it: negation(body(*it)), apart)))
        select = m.Select(item.variable, self._passes(phrase, item, context, body, apart))
        return m.Not(m.Count(select)) if quantity == NO else m.Count(select, quantity.comparison, quantity.number)

    def _passes(self, phrase: Phrase, item: Item, context: Context, body: Body, apart: Sequence[Item]) -> m.Test:
        def build(inner: Context) -> m.Test:
            return all_of(self.describes(phrase, item, inner, apart), body(item, inner))

        return self.binding(phrase.binders, context.knowing(phrase, item), build)

    def _is_taken_apart(self, phrase: Phrase, several: Several, context: Context) -> bool:
        if not (several.is_choice or several.is_list):
            return True
        if phrase.quantity not in (SOME, NO, EVERY) or phrase in context.hoisted or fixed_masks(phrase, context):
            return False
        is_mixed = len({domain_of(part, context) for part in several.parts}) > 1
        return is_mixed and not any(map(is_superlative, phrase.qualifiers))

    def _each_part(
        self, phrase: Phrase, several: Several, context: Context, body: Body, apart: Sequence[Item], quantity: Quantity
    ) -> m.Test:
        def whole(item: Item, inner: Context) -> m.Test:
            def build(inner: Context) -> m.Test:
                described, passes = self._qualified(phrase, item, inner, ()), body(item, inner)
                return all_of(described, negation(passes) if quantity == EVERY and several.is_choice else passes)

            return self.binding(phrase.binders, inner.knowing(phrase, item), build)

        tests = [
            self.quantified(part, context._replace(exempt=part) if context.exempt is phrase else context, whole, apart)
            for part in several.parts
        ]
        if several.conjunction == "and":
            return all_of(*tests)
        return negation(any_of(tests)) if several.is_choice and quantity != SOME else any_of(tests)

    def select(self, phrase: Phrase, context: Context, apart: Sequence[Item] = ()) -> m.Select:
        item = self.item_for(phrase, context)
        context = context._replace(hoisted=frozenset())
        return m.Select(item.variable, self._passes(phrase, item, context, lambda *_: m.TRUE, apart))

    def is_one_of(self, phrase: Phrase, item: Item, context: Context) -> m.Test:
        return self._passes(phrase, item, context, lambda *_: m.TRUE, ())

    def describes(self, phrase: Phrase, item: Item, context: Context, apart: Sequence[Item] = ()) -> m.Test:
        return self._up_to(phrase, item, context, apart, None)

    def _up_to(
        self, phrase: Phrase, item: Item, context: Context, apart: Sequence[Item], last: Qualifier | None
    ) -> m.Test:
        """All that the phrase says of the item, but for its superlatives from the last on."""
        if phrase.referent:
            same = self.identical(item, context.items[phrase.referent])
            return all_of(same, *(differs(item, other) for other in apart))
        outer, context = context, context.knowing(phrase, item)
        if context.exempt is not phrase:
            apart = [*apart, *filter(None, [context.mover])]
        elif context.is_mover:
            context = context._replace(mover=item)
        tests = [self._noun(phrase, item, context), *(differs(item, other) for other in dict.fromkeys(apart))]
        if phrase.other_than:
            other = context.items[phrase.other_than]
            if other not in apart:
                tests.append(differs(item, other) if item.is_man else negation(self.identical(item, other)))
        if phrase.compared_with and phrase.relative:
            pair = item, context.items[phrase.compared_with]
            tests.append(related(Relation.STRONGER, *(pair if phrase.relative == "stronger" else pair[::-1])))
        return all_of(*tests, self._qualified(phrase, item, context, apart, last, outer))

    def _qualified(
        self,
        phrase: Phrase,
        item: Item,
        context: Context,
        apart: Sequence[Item],
        last: Qualifier | None = None,
        outer: Context | None = None,
    ) -> m.Test:
        words = sorted(phrase.adjectives + phrase.qualifiers, key=is_superlative)
        unbound = (outer or context)._replace(hoisted=frozenset())

        def says(word: Qualifier) -> m.Test:
            def rivals(rival: Item) -> m.Test:
                inner = unbound.knowing(phrase, rival)
                return self.binding(phrase.binders, inner, lambda at: self._up_to(phrase, rival, at, apart, word))

            if item.is_man or word not in phrase.adjectives:
                return self.qualifier(word, item, context, rivals)
            return self._as_read(
                phrase, context, lambda you: self.qualifier(word, item, context._replace(you=you), rivals)
            )

        return all_of(*map(says, words[: words.index(last) if last else None]))

    def rivals_of(self, phrase: Phrase, context: Context) -> Rivals:
        """For a superlative that is the verb of a clause."""
        context = context._replace(hoisted=frozenset())
        if phrase.referent:
            item = context.items[phrase.referent]
            return lambda rival: is_of(rival, item.side, item.kinds) if item.is_man else m.TRUE
        return lambda rival: self.is_one_of(phrase, rival, context)

    def _as_read(self, phrase: Phrase, context: Context, build: Callable[[Side], m.Test]) -> m.Test:
        """Builds with the phrase's side, which may be that of some man."""
        side = side_of(phrase, context)
        if side is not None or phrase.owner is None or phrase.side is None:
            return build(context.you if side is None else side)
        relative = phrase.side
        return by_side(context.items[phrase.owner], lambda _, owner: build(Side(owner ^ relative)))

    def _noun(self, phrase: Phrase, item: Item, context: Context) -> m.Test:
        head = phrase.head
        if isinstance(head, Several):
            if masks := fixed_masks(phrase, context):
                return self._among(item, masks)
            return any_of(
                [self.is_one_of(part, item, context._replace(exempt=part, is_mover=False)) for part in head.parts]
            )
        assert isinstance(head, Noun | Term)
        if phrase.argument:
            return self._function(phrase, head, phrase.argument, item, context)
        if not head.category.is_man:
            return self._as_read(phrase, context, lambda side: self.place(head, item, side, context, phrase.at))

        def man(item: Item) -> m.Test:
            if phrase.side is None:
                return self.man(head, item, None, context, phrase.at)
            return self._as_read(phrase, context, lambda side: self.man(head, item, side, context, phrase.at))

        return self._in_domain(item, m.MEN, man)

    def man(self, noun: Noun | Term, item: Item, side: Side | None, context: Context, at: int) -> m.Test:
        if isinstance(noun, Noun):
            return all_of(
                is_of(item, side, noun.category.kinds), *(m.Among(item.variable, mask) for mask in noun.masks)
            )
        if noun.body.from_your_side:
            return all_of(is_of(item, side), self._member(noun, item, context.you, context, at))
        return self._member(noun, item, item.side if side is None else side, context, at)

    def place(self, noun: Noun | Term, item: Item, side: Side, context: Context, at: int) -> m.Test:
        if noun.category.named or (isinstance(noun, Noun) and noun.masks):
            return self._among(item, masks_of(noun, side))
        if isinstance(noun, Noun):
            return self._in_domain(item, m.SQUARES, lambda _: m.TRUE)
        return self._in_domain(item, domain_of_noun(noun, side), lambda it: self._member(noun, it, side, context, at))

    def _among(self, item: Item, masks: tuple[int, ...]) -> m.Test:
        if not item.is_region:
            return m.Among(item.variable, union(masks))
        return self._in_domain(item, m.Regions(masks), lambda _: m.TRUE)

    def _in_domain(self, item: Item, domain: m.Domain, build: Callable[[Item], m.Test]) -> m.Test:
        if item.variable.domain == domain:
            return build(item)
        if item.is_man or (item.is_region and not isinstance(domain, m.Regions)):
            return m.FALSE
        twin = self.new(domain)
        return some(twin, self.identical(item, twin), build(twin))

    def _member(self, term: Term, item: Item, side: Side | None, context: Context, at: int) -> m.Test:
        select, ahead = self.term_select(term, side)
        self.look_ahead(context.ahead + ahead, at)
        return m.Member(item.variable, select)

    def term_select(self, term: Term, side: Side | None) -> tuple[m.Select, int]:
        """The term's items as the side reads it, or with none each man as its own side does, and its look-ahead."""
        if side not in term.selects:
            lowering = type(self)()
            if side is None:
                item = lowering.new(m.MEN)
                members = [lowering._member(term, item, each, Context(), 0) for each in Side]
                select = m.Select(item.variable, any_of(members))
            else:
                assert isinstance(term.body.content, Phrase)
                select = lowering.select(term.body.content, Context(side))
            term.selects[side] = select, lowering.furthest_ahead
        return term.selects[side]

    def _function(self, phrase: Phrase, head: Noun | Term, argument: Phrase, item: Item, context: Context) -> m.Test:
        if isinstance(head, Noun):  # `its file`
            on_it = self.quantified(argument, context, lambda man, _: related(Relation.ON, man, item))
            return all_of(self.place(head, item, context.you, context, phrase.at), on_it)
        content, parameter = head.body.content, head.body.parameter
        assert isinstance(content, Phrase) and parameter

        def applied(given: Item, side: Side) -> m.Test:
            inner = context.inside_term(side).knowing(parameter, given)
            with self.writing_out(head, phrase.at):
                return all_of(self.is_one_of(parameter, given, inner), self.is_one_of(content, item, inner))

        test = self.quantified(
            argument, context, lambda given, _: by_side(given, applied) if given.is_man else applied(given, context.you)
        )
        return all_of(is_of(item, side_of(phrase, context)) if item.is_man else m.TRUE, test)


def _hoisting(phrase: Phrase, item: Item, context: Context) -> Context:
    context = context.knowing(phrase, item)._replace(hoisted=context.hoisted | {phrase})
    for like in phrase.stands_for:
        context = _hoisting(like, item, context)
    return context
