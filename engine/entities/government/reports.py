"""From a reference to the federal report that it cites, if it cites one."""

import re
from dataclasses import dataclass

from engine.entities.government import others
from engine.entities.government.addresses import Address, address_in, is_federal_doi, without_addresses
from engine.entities.government.issuers import issuer_in, names_the_printer
from engine.entities.government.numbers import federal_numbers, series_numbers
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
    text = reference.text[:LONGEST]
    rest = _outside_title(text, reference.title)
    plain, address = without_addresses(rest), address_in(reference.url, text)
    numbers, issuer = federal_numbers(without_addresses(text), authorities), issuer_in(plain, authorities)
    doi = reference.doi if reference.doi and is_federal_doi(reference.doi) else None
    is_hosted = address and address.is_federal and not address.holds_others_work
    evidence = {
        "issuer": issuer and issuer.heading,
        "number": numbers[0] if numbers else None,
        "doi": doi,
        "address": address.host if address and is_hosted else None,
        "printer": "GPO" if names_the_printer(plain) else None,
    }
    grounds = {kind: value for kind, value in evidence.items() if value}
    if not grounds or others.is_law(reference, rest) or others.is_unpublished_or_data(rest):
        return None
    if not (numbers or doi) and (issuer or is_hosted):
        numbers = [*reference.report_numbers] or series_numbers(plain)
    is_numbered = bool("number" in grounds or doi or (issuer and numbers))
    if others.is_article(reference, plain) and not (doi or _is_the_venue(numbers, reference)):
        return None
    if not (is_numbered or "printer" in grounds) and _is_another_kind(reference, plain, address):
        return None
    is_a_chapter = bool(reference.venue and _IN_A_BOOK.search(rest) and not issuer_in(reference.venue, authorities))
    return Report(
        text,
        reference.venue if is_a_chapter else reference.title,
        () if is_a_chapter else tuple(each for each in reference.authors[:_MOST_VALUES] if _is_a_person(each)),
        reference.year,
        issuer and issuer.printed,
        issuer and issuer.heading,
        tuple(numbers or reference.report_numbers)[:_MOST_VALUES],
        reference.doi,
        address.url if address and not address.is_home_page else None,
        tuple(grounds.items()),
    )


def _outside_title(text: str, title: str | None) -> str:
    """A body that a title names is the subject, and need not be the issuer."""
    return text.replace(title, ". ", 1) if title else text


def _is_the_venue(numbers: list[str], reference: Reference) -> bool:
    """A series with volumes and pages is easily taken for a journal."""
    return any(each.split()[0] in (reference.venue or "") for each in numbers)


def _is_another_kind(reference: Reference, plain: str, address: Address | None) -> bool:
    """Without a number: what another has published, a state's or another country's, or a page of a site."""
    if reference.doi or others.is_from_another_publisher(plain):
        return True
    if address is None or (address.is_of_a_document and (address.is_federal or not address.is_governmental)):
        return False
    if address.is_governmental and not address.is_federal:
        return True
    is_called_a_report = reference.year and _KIND_OF_REPORT.search(without_addresses(reference.text[:LONGEST]))
    return not is_called_a_report or (address.is_home_page and bool(_VISITED.search(plain)))


def _is_a_person(name: str) -> bool:
    return " " in name and not name.isupper() and not is_body(name)
