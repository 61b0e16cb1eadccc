"""ISBN, ISSN, DOI, and contract and grant numbers: the publication's own, not those that it cites."""

import re
from collections.abc import Iterator

from engine.metadata.layout import Spot
from engine.metadata.offers import Offer
from engine.metadata.statements.leaves import Leaves
from engine.metadata.values.identifiers import read_doi, read_isbns, read_issn
from engine.metadata.values.printed_values import plain_number

_MOST = 4
_DOI_LABEL = re.compile(r"(?i)(?:doi:? ?|(?:https?://)?(?:dx\.)?doi\.org/)+(?=10\.)")
_REFERENCE = re.compile(r"(?:\b(?:19|20)\d\d[a-z]?\)?[.,;:]|\d ?[–-] ?\d+\.|\d pp?\.|Press\b)")
_REFERENCES = re.compile(
    r"(?i)(?:\d+\.? )?(?:references?|bibliography|(?:literature|works) cited|further reading)\b.{0,12}"
)
_FUNDING = re.compile(
    r"(?i:\b(?:contract|grant|award|(?:cooperative|interagency) agreement)s?(?: (?:nos?\b\.?|numbers?))?:? ?#? ?)"
    r"(?P<number>(?:[A-Z]{1,5} )?(?=[A-Z\d–-]{0,24}\d)[A-Z\d]{1,16}(?:[–-]{1,2} ?[A-Z\d]{1,14}){0,6})(?!\w|[.,/]\d)"
)
_ACKNOWLEDGES = re.compile(r"(?i)\b(?:under|supported|funded|sponsored|funding|prepared)\b")


def offer_isbns(leaves: Leaves) -> Iterator[Offer]:
    spots = [spot for spot in leaves.holding("isbn") if _is_own(leaves, spot)]
    isbns = tuple(dict.fromkeys(isbn for spot in spots for isbn in read_isbns(spot.text)))
    if len(isbns) <= _MOST:
        yield from leaves.offer("isbns", isbns, 1, spots)
    yield from leaves.tagged("isbns", 0.9, "citation_isbn", "ld.isbn", "isbn", "dc.identifier.isbn")


def offer_issns(leaves: Leaves) -> Iterator[Offer]:
    for spot in leaves.holding("issn"):
        if _is_own(leaves, spot):
            # The record is of the online version.
            online = re.search(r"(?i)\d{4}.\d{3}[\dX] \((?:online|electronic)|\b(?:online|e).?issn\W+\S+", spot.text)
            issn = read_issn(online[0] if online else spot.text[spot.text.lower().index("issn") :])
            yield from leaves.offer("issn", issn, 1.1 if online else 1, [spot])
    yield from leaves.tagged("issn", 0.9, "citation_issn", "prism.issn")


def _is_own(leaves: Leaves, spot: Spot) -> bool:
    """In the front matter or the colophon, and not at the end of a reference."""
    if not (leaves.in_front(spot) or leaves.in_colophon(spot)) or spot.in_prose:
        return False
    earlier = leaves.sheet(spot).spots[: spot.index]
    before = re.split(r"(?i)is[bs]n", spot.text)[0]
    if any(_REFERENCES.fullmatch(each.text) for each in earlier):
        return False
    return not _REFERENCE.search(before) or (spot.line.box is not None and spot.depth < 0.12)


def offer_dois(leaves: Leaves) -> Iterator[Offer]:
    yield from leaves.tagged("doi", 1, "citation_doi", "prism.doi", "doi", "dc.identifier", "dcterms.identifier")
    for spot in leaves.holding("doi"):
        if (label := _DOI_LABEL.search(spot.text)) and (strength := _own_doi(leaves, spot, spot.text[: label.start()])):
            wrapped = list(leaves.under(spot, 1)) if spot.text.endswith(("/", "-", ".")) else []
            rest = [each.text for each in wrapped if re.fullmatch(r"\S*\d\S*", each.text)]
            yield from leaves.offer("doi", read_doi("".join([spot.text[label.end() :], *rest])), strength, [spot])


def _own_doi(leaves: Leaves, spot: Spot, before: str) -> float:
    """One in a sentence, or further in, is more likely to be cited."""
    is_alone = not before or (len(before) < 70 and before.rstrip().endswith((":", "|")))
    in_margin = spot.line.box is not None and not 0.12 < spot.depth < 0.92
    if leaves.on_title_page(spot):
        return 1 if is_alone else 0.8 if in_margin and not spot.text.endswith(".") else 0
    above = leaves.sheet(spot).spots[max(spot.index - 1, 0)]
    stands_apart = is_alone and spot.line.box and (above is spot or spot not in leaves.under(above, 1))
    return 0.5 if stands_apart and _is_own(leaves, spot) else 0


def offer_contracts(leaves: Leaves) -> Iterator[Offer]:
    found: dict[str, Spot] = {}
    for spot in leaves.holding("contract", "grant", "award", "agreement"):
        if leaves.in_front(spot) or leaves.in_colophon(spot):
            for number in _funding_numbers(leaves, spot):
                found.setdefault(number, spot)
    if len(found) <= 2 * _MOST:
        yield from leaves.offer("contract_numbers", tuple(found), 0.9, list(dict.fromkeys(found.values())))


def _funding_numbers(leaves: Leaves, spot: Spot) -> Iterator[str]:
    """On a line of their own, or in a sentence that says who paid."""
    text = " ".join(each.text for each in (spot, *leaves.under(spot, 1)))
    for match in _FUNDING.finditer(text):
        number = plain_number(match["number"])
        if match.start() >= len(spot.text) or len(number) < 6 or sum(map(str.isdigit, number)) < 4:
            continue
        earlier = leaves.sheet(spot).spots[max(spot.index - 3, 0) : spot.index + 1]
        is_labelled = not spot.in_prose and match.start() < 25 and spot.line.box is not None
        if not re.fullmatch(r"(?:FY ?)?\d{4}-\d{2,4}|FY ?\d+", number) and (
            is_labelled or any(_ACKNOWLEDGES.search(each.text) for each in earlier)
        ):
            yield number
