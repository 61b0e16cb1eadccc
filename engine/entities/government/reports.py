"""From a reference to the federal report that it cites, if it cites one."""

import re
from dataclasses import dataclass

from engine.entities.government import others
from engine.entities.government.addresses import Address, address_in, is_federal_doi, without_addresses
from engine.entities.government.issuers import Issuer, issuer_in, may_name_one, names_the_printer
from engine.entities.government.numbers import federal_numbers, is_of_no_report, is_the_subject, series_numbers
from engine.entities.government.titles import own_title
from engine.entities.model import Reference
from engine.metadata.corporate.authorities import Authorities
from engine.metadata.corporate.bodies import is_body

LONGEST = 1000  # characters of a reference that are looked at
GROUNDS = {
    "issuer": "It names a body in the authority list: {}",
    "number": "It has a federal report number: {}",
    "doi": "Its DOI has the prefix of a federal agency: {}",
    "address": "Its address is on a federal host: {}",
    "printer": "Its publisher is {}",
}
_MOST_VALUES = 20
_VISITED = re.compile(r"(?i)\b(?:accessed|retrieved|visited|last (?:updated|modified)|n\.d\b)")
_KIND_OF_REPORT = re.compile(
    r"(?i)\b(?:reports?|guid(?:e|ance|elines)|manual|handbook|assessment|plan|strategy|study|bulletin|circular|review"
    r"|publication|fact ?sheet|framework|profile|specification|standard|evaluation|analysis|outlook|memorandum)\b"
)
_PLACE_OF_AN_IMPRINT = re.compile(r"[a-z],? \(?(?:[A-Z]{2}|D\. ?C\.|[A-Z][a-z]{1,4}\.)\)?: ?(?=[A-Z])")
_WASHINGTON = re.compile(r"Washington,? D\.? ?C\b")
_IN_A_BOOK = re.compile(r"(?:[.,”\"] |\*)[Ii]n:? ")


@dataclass(frozen=True, slots=True)
class Report:
    """Its fields but the last are the keys of a lead's `citation`."""

    text: str
    title: str | None = None
    authors: tuple[str, ...] = ()  # persons
    year: int | None = None
    issuer: str | None = None  # as printed
    authority: str | None = None  # the issuer's heading
    report_numbers: tuple[str, ...] = ()
    doi: str | None = None
    url: str | None = None  # not a home page
    grounds: tuple[tuple[str, str], ...] = ()  # why it is taken for federal: each a key of `GROUNDS`, and a value


def federal_report(reference: Reference, authorities: Authorities) -> Report | None:
    text, title = reference.text[:LONGEST], reference.title and reference.title[:LONGEST]
    numbers, address = federal_numbers(without_addresses(text), authorities), address_in(reference.url, text)
    if not (numbers or address or is_federal_doi(reference.doi or "") or may_name_one(text, authorities)):
        return None
    parsed = [each for each in reference.report_numbers[:_MOST_VALUES] if not is_of_no_report(each, text)]
    title = own_title(title, text, [*numbers, *parsed, *series_numbers(title or "")], authorities)
    numbers, parsed = ([each for each in some if not is_the_subject(each, title)] for some in (numbers, parsed))
    rest = _outside_title(text, title)
    issuer = issuer_in(plain := without_addresses(rest), authorities)
    if not (grounds := _grounds(reference, plain, issuer, numbers, address)):
        return None
    numbers = numbers or parsed or series_numbers(plain)
    if others.is_law(reference, rest) or others.is_unpublished_or_data(rest) or others.is_news_or_a_display(reference):
        return None
    is_ours = "doi" in grounds or _has_a_federal_imprint(plain, authorities)
    if others.is_article(reference, plain) and not (is_ours or _is_the_venue(numbers, reference)):
        return None
    is_numbered = "number" in grounds or (issuer and numbers and not reference.venue)
    is_ours = is_ours or "printer" in grounds
    if not (is_ours or is_numbered) and _is_another_kind(reference, plain, address):
        return None
    is_a_chapter = bool(reference.venue and _IN_A_BOOK.search(rest) and not issuer_in(reference.venue, authorities))
    return Report(
        text,
        reference.venue if is_a_chapter else title,
        () if is_a_chapter else tuple(filter(_is_a_person, reference.authors[:_MOST_VALUES])),
        reference.year,
        issuer.printed if issuer else None,
        issuer.heading if issuer else None,
        tuple(numbers[:_MOST_VALUES]),
        reference.doi,
        address.url if address and not address.is_home_page else None,
        tuple(grounds.items()),
    )


def _grounds(
    reference: Reference, plain: str, issuer: Issuer | None, numbers: list[str], address: Address | None
) -> dict[str, str]:
    found = {
        "issuer": issuer.heading if issuer else None,
        "number": numbers[0] if numbers else None,
        "doi": reference.doi if is_federal_doi(reference.doi or "") else None,
        "address": address.host if address and address.is_federal and not address.holds_others_work else None,
        "printer": "GPO" if names_the_printer(plain) else None,
    }
    return {kind: value for kind, value in found.items() if value}


def _outside_title(text: str, title: str | None) -> str:
    """A body that a title names is the subject, and need not be the issuer."""
    return text.replace(title, ". ", 1) if title else text


def _has_a_federal_imprint(plain: str, authorities: Authorities) -> bool:
    """As in "Hyattsville, MD: National Center for Health Statistics"."""
    place = _PLACE_OF_AN_IMPRINT.search(plain)
    return bool(place and issuer_in(plain[place.end() :], authorities))


def _is_the_venue(numbers: list[str], reference: Reference) -> bool:
    """A series with volumes and pages is easily taken for a journal."""
    return any(each.split()[0] in (reference.venue or "") for each in numbers)


def _is_another_kind(reference: Reference, plain: str, address: Address | None) -> bool:
    """Without a number: what another has published, a state's or another country's, or a page of a site."""
    if reference.doi or others.is_from_another_publisher(plain) or others.calls_itself_a_site(reference.text[:LONGEST]):
        return True
    if address is None or (address.is_of_a_document and (address.is_federal or not address.is_governmental)):
        return False
    if _WASHINGTON.search(plain):
        return False
    if address.is_governmental and not address.is_federal:
        return True
    is_called_a_report = reference.year and _KIND_OF_REPORT.search(without_addresses(reference.text[:LONGEST]))
    return not is_called_a_report or (address.is_home_page and bool(_VISITED.search(plain)))


def _is_a_person(name: str) -> bool:
    return " " in name and not name.isupper() and not is_body(name)
