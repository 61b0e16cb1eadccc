"""The issuing body: as printed, or else the site's owner."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.context import Context
from engine.metadata.corporate.authorities import Authorities
from engine.metadata.corporate.authority_lists import Body
from engine.metadata.corporate.body_index import Mention, name_key
from engine.metadata.layout import LONGEST_LINE, Layout, Sheet, Spot, is_below
from engine.metadata.model import Evidence
from engine.metadata.offers import Offer
from engine.metadata.proposers.imprints import Imprint, ImprintFinder
from engine.metadata.proposers.site_owners import abbreviations_of, is_owner_named, offer_owner
from engine.metadata.vocabulary import vocabulary, words

_MOST_LEVELS = 3
_MOST_WORDS = 13  # telling ones, in all the levels
_BY_ROLE = {"publisher": 0.9, "author": 0.6, None: 0.35}  # of a body that is on no list
_PUBLISHER_TAGS = (
    *("citation_technical_report_institution", "citation_publisher", "dc.publisher", "dcterms.publisher"),
    *("ld.publisher", "publisher"),
)
_GOVERNMENTAL = frozenset(("bureau", "administration", "agency", "service", "commission", "office", "committee"))
_ASSUMED_PLACE = 0.2
_LINES_OF_A_COLOPHON = 12


def offer_publishers(layout: Layout, context: Context, authorities: Authorities) -> Iterator[Offer]:
    finder = ImprintFinder(authorities, context.agency.name if context.agency else None)
    shorts = abbreviations_of(context.agency, finder) if context.agency else []
    names_owner = is_owner_named(layout, context.agency, shorts)
    imprints = list(_imprints(layout, finder, authorities))
    if names_owner and finder.owner and context.agency:
        imprints = [_with_owner(each, finder.owner, context.agency.name, authorities) for each in imprints]
    yield from imprints
    yield from _tagged(layout)
    yield from _named_in_passing(layout, authorities, names_owner)
    if context.agency:
        yield from offer_owner(layout, context.agency, shorts)


def offer_seat(publisher: Offer | None, authorities: Authorities) -> Iterator[Offer]:
    """The publisher's seat as the place of publication, for want of a printed one."""
    if publisher and (body := authorities.find(str(publisher.value))) and body.place:
        yield Offer("place", body.place, _ASSUMED_PLACE, Evidence("agency", body.heading), "agency")


def _imprints(layout: Layout, finder: ImprintFinder, authorities: Authorities) -> Iterator[Offer]:
    for sheet in layout.sheets:
        spots = sheet.spots[:8] if layout.is_web else sheet.spots
        if sheet in layout.title_pages:
            on_cover = sheet.is_sparse and not layout.is_web
            yield from _at_the_head(layout, list(finder.find(sheet, spots)), authorities, on_cover=on_cover)
        elif sheet.is_sparse or sheet is layout.sheets[-1]:
            yield from _further_in(layout, sheet, list(finder.find(sheet, spots)), authorities)


def _at_the_head(layout: Layout, found: list[Imprint], authorities: Authorities, *, on_cover: bool) -> Iterator[Offer]:
    own = [each for each in found if each.role not in ("client", "other")]
    if known := [each for each in own if each.is_known]:
        known, contractors = _apart_from_contractors(known, authorities)
        yield from (_offer(layout, [each], 0.3) for each in contractors)
        levels = _hierarchy(known, [each for each in own if each not in contractors], authorities, on_cover=on_cover)
        yield _offer(layout, levels, 0.9)
        yield from (_offer(layout, [each], 0.25) for each in levels if len(levels) > 1)
    else:
        unlisted = (each for each in reversed(own) if on_cover or each.role == "publisher")
        yield from (_offer(layout, [each], _BY_ROLE[each.role]) for each in unlisted)
    if clients := [each for each in found if each.role == "client" and each.is_known]:
        yield _offer(layout, clients[:_MOST_LEVELS], 0.38)


def _apart_from_contractors(known: list[Imprint], authorities: Authorities) -> tuple[list[Imprint], list[Imprint]]:
    """Another agency's laboratory that stands by itself above the imprint only did the work."""
    last = known[-1]
    apart = [
        each
        for each in known
        if each.body and last.body and not each.is_owner and "laborator" in each.name.lower()
        if _top(each.body, authorities) != _top(last.body, authorities) and not _adjoin(each, last)
    ]
    return [each for each in known if each not in apart], apart


def _top(body: Body, authorities: Authorities) -> Body:
    return [body, *authorities.ancestors(body)][-1]


def _further_in(layout: Layout, sheet: Sheet, found: list[Imprint], authorities: Authorities) -> Iterator[Offer]:
    """Unless it is labelled, or the page is nothing but an imprint, a stranger's name may be a line of a table."""
    own = [each for each in found if each.role not in ("client", "other")]
    published = [each for each in own if each.role == "publisher"]
    known = [each for each in own if each.is_known]
    if published:
        yield _offer(layout, published[:_MOST_LEVELS], 0.6)
    if 0 < len(known) <= _MOST_LEVELS:
        tops = {_top(each.body, authorities) for each in known if each.body}
        is_plain = len(sheet.spots) < _LINES_OF_A_COLOPHON or (len(tops) < 2 and any(each.is_owner for each in known))
        yield _offer(layout, _hierarchy(known, known, authorities, on_cover=False), 0.5 if is_plain else 0.2)


def _with_owner(offer: Offer, owner: Body, name: str, authorities: Authorities) -> Offer:
    """The owner is often printed only as a logo or an abbreviation, beside a higher or lower body in full."""
    printed = [each.name.body for each in authorities.index.mentions(offer.whole)]
    if owner in printed or not printed or len(printed) >= _MOST_LEVELS:
        return offer
    if all(owner in authorities.ancestors(body) for body in printed):
        return replace(offer, value=f"{name}, {offer.value}")
    if all(body in authorities.ancestors(owner) for body in printed):
        return replace(offer, value=f"{offer.value}, {name}")
    return offer


def _hierarchy(
    known: list[Imprint], every: list[Imprint], authorities: Authorities, *, on_cover: bool
) -> list[Imprint]:
    """The listed bodies, lowest first if there are too many, and the unlisted bureaus that are printed with them."""

    def rank(imprint: Imprint) -> tuple[bool, int]:
        return not imprint.is_owner, -len(authorities.ancestors(imprint.body)) if imprint.body else 0

    distinct: dict[object, Imprint] = {}
    for each in known:
        distinct.setdefault(each.body, each)
    levels = sorted(distinct.values(), key=rank)[:_MOST_LEVELS]
    only_departments = all("department" in name_key(each.name)[:1] for each in known)
    for each in every:
        is_governmental = not _GOVERNMENTAL.isdisjoint(words(each.name))
        is_bureau = each.role == "publisher" or (on_cover and only_departments and is_governmental)
        is_new = not each.is_known and all(name_key(each.name) != name_key(level.name) for level in levels)
        if is_new and (is_bureau or any(_adjoin(each, level) for level in levels)) and _has_room([*levels, each]):
            levels.append(each)
    return sorted(levels, key=lambda each: each.spots[0].index)


def _adjoin(one: Imprint, other: Imprint) -> bool:
    upper, lower = sorted((one, other), key=lambda each: each.spots[0].index)
    last, first = upper.spots[-1], lower.spots[0]
    alike = max(last.line.size, first.line.size) <= 1.5 * min(last.line.size, first.line.size)
    return one.role == other.role and alike and is_below(last, first, 1)


def _has_room(levels: list[Imprint]) -> bool:
    return len(levels) <= _MOST_LEVELS and sum(len(name_key(each.name)) for each in levels) <= _MOST_WORDS


def _offer(layout: Layout, levels: Sequence[Imprint], strength: float) -> Offer:
    evidence = layout.evidence([spot for each in levels for spot in each.spots])
    strength += 0.15 * any(each.is_owner for each in levels)
    return Offer("publisher", ", ".join(each.name for each in levels), strength, evidence, "statement")


def _tagged(layout: Layout) -> Iterator[Offer]:
    if name := (layout.document.embedded(*_PUBLISHER_TAGS) or "")[:LONGEST_LINE]:
        yield Offer("publisher", name, 0.7, layout.embedded_evidence(name), "properties")


def _named_in_passing(layout: Layout, authorities: Authorities, names_owner: bool) -> Iterator[Offer]:
    """A listed body in a heading or in the file's properties. It outranks only an owner who is never named."""
    strength = 0.2 if layout.is_web or names_owner else 0.45
    for spot in layout.opening.spots[:40]:
        if spot.depth < 0.3 and not _reads_as_a_sentence(spot) and (name := _first_body(spot.text, authorities)):
            yield Offer("publisher", name, strength, layout.evidence([spot]), "statement")
    text = (layout.document.embedded("author", "dc.creator", "og:site_name", "company") or "")[:LONGEST_LINE]
    if name := _first_body(text, authorities):
        yield Offer("publisher", name, strength, layout.embedded_evidence(text), "properties")


def _reads_as_a_sentence(spot: Spot) -> bool:
    return spot.in_prose or sum(len(word) > 3 and word.islower() for word in spot.text.split()) >= 3


def _first_body(text: str, authorities: Authorities) -> str | None:
    mentions = filter(_is_no_subject, authorities.index.mentions(text))
    return next((text[each.start : each.end] for each in mentions), None)


def _is_no_subject(mention: Mention) -> bool:
    """The Air Force and the Supreme Court are more often what a title is about."""
    key = mention.name.key
    return len(key) > 2 or not vocabulary("body_words").isdisjoint(key) or (mention.with_country and key[0] != "us")
