"""What a phrase's variable ranges over."""

from collections.abc import Iterable

from marla.language import meaning as m
from marla.language.categories import Sort
from marla.language.geometry import mirrored, union
from marla.language.lowering.logic import Context
from marla.language.meaning import Side
from marla.language.syntax.lexicon import Noun
from marla.language.syntax.tree import Phrase, Several, Term

MOST_REGIONS = 64


def side_of(phrase: Phrase, context: Context) -> Side | None:
    """The side of a man, or the side from which a place is read, if that is sure."""
    if phrase.referent:
        known = context.items.get(phrase.referent)
        return known.side if known else side_of(phrase.referent, context)
    if isinstance(phrase.head, Several):
        sides = {side_of(part, context) for part in phrase.head.parts}
        return sides.pop() if len(sides) == 1 else None
    if phrase.side is None:
        return context.you if phrase.category.is_place else context.you.other if phrase.category.enemy else None
    if phrase.owner is None:
        return context.side(phrase.side)
    owner = context.items.get(phrase.owner)
    viewer = owner.side if owner else None
    return None if viewer is None else Side(viewer ^ phrase.side)


def fixed_masks(phrase: Phrase, context: Context) -> tuple[int, ...] | None:
    """The items of a named place, unless it depends on the side of some man."""
    if isinstance(phrase.head, Several):
        parts = [fixed_masks(part, context) if part.is_fixed else None for part in phrase.head.parts]
        if None in parts:
            return None
        masks = sorted({mask for part in parts for mask in part or ()})
        return (union(masks),) if phrase.head.is_list else tuple(masks)
    side = side_of(phrase, context)
    if side is None or not phrase.category.named or not isinstance(phrase.head, Noun | Term):
        return None
    return masks_of(phrase.head, side)


def masks_of(noun: Noun | Term, side: Side) -> tuple[int, ...]:
    masks = noun.masks if isinstance(noun, Noun) else noun.body.masks
    return tuple(sorted(masks if side is Side.YOU else map(mirrored, masks)))


def domain_of(phrase: Phrase, context: Context) -> m.Domain:
    if phrase.referent:
        known = context.items.get(phrase.referent)
        return known.variable.domain if known else domain_of(phrase.referent, context)
    head, sort = phrase.head, phrase.category.sort
    if sort in (Sort.MAN, Sort.SQUARE):
        return m.MEN if sort is Sort.MAN else m.SQUARES
    if isinstance(head, Several):
        masks = fixed_masks(phrase, context)
        if masks and len(masks) <= MOST_REGIONS:
            return m.Regions(masks)
        return m.SQUARES if head.is_list else widest(domain_of(part, context) for part in head.parts)
    assert isinstance(head, Noun | Term)
    side = None if phrase.argument else side_of(phrase, context)
    return widest(domain_of_noun(head, each) for each in (Side if side is None else [side]))


def domain_of_noun(noun: Noun | Term, side: Side) -> m.Domain:
    if isinstance(noun, Term):
        domain = noun.body.domain
        return (
            m.Regions(tuple(sorted(map(mirrored, domain.masks)))) if side and isinstance(domain, m.Regions) else domain
        )
    if noun.category.is_region:
        return m.Regions(masks_of(noun, side))
    return m.MEN if noun.category.is_man else m.SQUARES


def widest(domains: Iterable[m.Domain]) -> m.Domain:
    """Items of different sorts have only their squares in common."""
    different = set(domains)
    if len(different) == 1:
        return different.pop()
    regions = [domain for domain in different if isinstance(domain, m.Regions)]
    masks = {mask for domain in regions for mask in domain.masks}
    return (
        m.Regions(tuple(sorted(masks))) if len(regions) == len(different) and len(masks) <= MOST_REGIONS else m.SQUARES
    )
