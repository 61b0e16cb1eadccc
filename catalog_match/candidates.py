"""Drafting the preliminary MARC record of a publication. It states only what the publication or its site shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote, unquote, urlsplit

from pymarc import Field, Indicators, Record, Subfield

from catalog_match.entry import DRAFT_NOTE
from catalog_match.fitting import clean, fitted, shortened
from catalog_match.keys.languages import marc_language
from catalog_match.transcription import (
    bare,
    in_a_list,
    name_heading,
    non_filing_characters,
    personal_names,
    with_period,
)
from catalog_match.verdict import Verdict
from engine.metadata.model import Metadata

_LEADER = "00000nam a22000005i 4500"
_PHRASE_BYTES = 3000  # three of them, with their punctuation, fit one field
_ABSTRACT_BYTES = _URL_BYTES = 9000
_LABEL_BYTES = 500
_MAX_NAMES_IN_245 = 10
_OUTSIDE_THE_PUBLICATION = ("file properties", "link", "agency")
_NOT_IN_A_HEADING = re.compile(r"^(?:The|THE) | \([A-Z][A-Za-z]?[A-Z]{1,8}\)$")  # an article, an abbreviation
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


@dataclass(frozen=True, slots=True)
class Access:
    url: str
    label: str | None = None
    role: str = "file"  # or "landing"


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    metadata: Metadata
    verdict: Verdict
    agency: str | None
    format: str  # of the head file: pdf, html or text
    links: tuple[Access, ...]
    viewed: date
    vanished: bool = False  # its addresses now lead nowhere, or to another work
    fragment: bool = False  # it reads as a chapter or the like, and no other part was found


def draft_record(candidate: Candidate, organization_code: str | None, today: date) -> Record:
    metadata = candidate.metadata
    names, links = personal_names(metadata.authors), _web_links(candidate.links)
    fields = [
        *_control_fields(candidate, today),
        *_identifiers(metadata, clean(organization_code)),
        *_headings(candidate, names),
        _title(metadata, names),
        *_description(candidate),
        *_notes(candidate, links),
        *_other_versions(candidate.verdict),
        *_locations([] if candidate.vanished else links),
    ]
    return fitted(Record(fields=sorted(fields, key=lambda field: field.tag), leader=_LEADER))


def _field(tag: str, indicators: str, *parts: tuple[str, str]) -> Field:
    """Empty subfields are left out."""
    return Field(tag, Indicators(*indicators), [Subfield(code, value) for code, value in parts if value])


def _phrase(text: str | None) -> str:
    return bare(shortened(clean(text), _PHRASE_BYTES))


def _source(metadata: Metadata, name: str) -> str | None:
    return evidence.source if (evidence := metadata.evidence.get(name)) else None


def _year(metadata: Metadata) -> int | None:
    return metadata.year if metadata.year and 1000 <= metadata.year <= 9999 else None


def _control_fields(candidate: Candidate, today: date) -> Iterator[Field]:
    dates = f"s{year}    " if (year := _year(candidate.metadata)) else "nuuuuuuuu"
    language = marc_language(candidate.metadata.language) or "und"
    yield Field("001", data=candidate.id)
    yield Field("006", data="m     o  d f      ")
    yield Field("007", data="cr |||||||||||")
    yield Field("008", data=f"{today:%y%m%d}{dates}xx |||| o||||f000 0 {language} d")


def _identifiers(metadata: Metadata, organization: str) -> Iterator[Field]:
    if doi := clean(metadata.doi):
        yield _field("024", "7 ", ("a", doi), ("2", "doi"))
    yield _field("040", "  ", ("a", organization), ("b", "eng"), ("e", "rda"), ("e", "pn"), ("c", organization))
    for number in filter(None, dict.fromkeys(map(_phrase, metadata.report_numbers))):
        yield _field("088", "  ", ("a", number))


def _headings(candidate: Candidate, names: list[str]) -> Iterator[Field]:
    for position, name in enumerate(names):
        kind, parts = name_heading(name)
        yield _field("700" if position else "100", f"{kind} ", *parts)
    if issuer := _phrase(candidate.metadata.publisher) or _phrase(candidate.agency):
        yield _field("710", "2 ", ("a", f"{_NOT_IN_A_HEADING.sub('', issuer)},"), ("e", "issuing body."))


def _title(metadata: Metadata, names: list[str]) -> Field:
    title, subtitle = _transcribed_title(metadata)
    non_filing = non_filing_characters(title, marc_language(metadata.language))
    parts = [["a", title or _devised_title(metadata)]]
    for mark, code, text in ((" :", "b", subtitle), (" /", "c", _responsibility(metadata, names))):
        if text:
            parts[-1][1] += mark
            parts.append([code, text])
    parts[-1][1] = with_period(parts[-1][1])
    return _field("245", f"{int(bool(names))}{non_filing}", *((code, text) for code, text in parts))


def _transcribed_title(metadata: Metadata) -> tuple[str, str]:
    title, subtitle = _phrase(metadata.title), _phrase(metadata.subtitle)
    return (title, subtitle) if title else (subtitle, "")


def _devised_title(metadata: Metadata) -> str:
    number = next(filter(None, map(_phrase, metadata.report_numbers)), None)
    return f"[Publication {number}]" if number else "[Untitled publication]"


def _responsibility(metadata: Metadata, names: list[str]) -> str:
    statement = in_a_list(names) if len(names) <= _MAX_NAMES_IN_245 else f"{names[0]} [and {len(names) - 1} others]"
    return _as_found(statement, metadata, "authors")


def _as_found(text: str, metadata: Metadata, name: str) -> str:
    """In brackets if it was taken from outside the publication."""
    return f"[{text}]" if text and _source(metadata, name) in _OUTSIDE_THE_PUBLICATION else text


def _description(candidate: Candidate) -> Iterator[Field]:
    metadata = candidate.metadata
    if edition := _as_found(_phrase(metadata.edition), metadata, "edition"):
        yield _field("250", "  ", ("a", with_period(edition)))
    place = "[Place of publication not identified] :"
    yield _field("264", " 1", ("a", place), ("b", f"{_publisher(candidate)},"), ("c", _date_of_publication(metadata)))
    pages = metadata.page_count if candidate.format == "pdf" else None
    extent = f" ({pages} page{'s' * (pages > 1)})" if pages else ""
    yield _field("300", "  ", ("a", f"1 online resource{extent}"))
    yield _field("336", "  ", ("a", "text"), ("b", "txt"), ("2", "rdacontent"))
    yield _field("337", "  ", ("a", "computer"), ("b", "c"), ("2", "rdamedia"))
    yield _field("338", "  ", ("a", "online resource"), ("b", "cr"), ("2", "rdacarrier"))


def _publisher(candidate: Candidate) -> str:
    printed = _as_found(_phrase(candidate.metadata.publisher), candidate.metadata, "publisher")
    return printed or f"[{_phrase(candidate.agency) or 'publisher not identified'}]"


def _date_of_publication(metadata: Metadata) -> str:
    if not (year := _year(metadata)):
        return "[date of publication not identified]"
    source = _source(metadata, "year")
    if source == "file properties":
        return f"[{year}?]"
    return f"[{year}]" if source in _OUTSIDE_THE_PUBLICATION else f"{year}."


def _notes(candidate: Candidate, links: list[Access]) -> Iterator[Field]:
    metadata, verdict = candidate.metadata, candidate.verdict
    printed_date = _phrase(metadata.date)
    is_printed = (_source(metadata, "date") or _source(metadata, "year")) not in _OUTSIDE_THE_PUBLICATION
    if printed_date and printed_date != str(metadata.year) and is_printed:
        yield _field("500", "  ", ("a", f'"{with_period(printed_date)}"'))
    yield _field("500", "  ", ("a", DRAFT_NOTE))
    if verdict.verdict == "possible":
        compare = f"compare with {in_a_list(list(verdict.near))}" if verdict.near else "search the catalog for it"
        yield _field("500", "  ", ("a", f"May already be cataloged; {compare}."))
    if candidate.fragment:
        yield _field("500", "  ", ("a", "May be only a part of a larger publication."))
    if not links and (name := _file_name(candidate.links)):
        yield _field("500", "  ", ("a", f'File name: "{name}".'))
    if candidate.vanished and links:
        yield _field("500", "  ", ("a", f"No longer online; formerly at {links[0].url}"))
    if abstract := shortened(clean(metadata.abstract), _ABSTRACT_BYTES):
        yield _field("520", "3 ", ("a", with_period(bare(abstract))))
    yield _field("588", "  ", ("a", _source_of_description(candidate, links)))


def _file_name(links: tuple[Access, ...]) -> str:
    """All that is said of a local file: its folder is no one else's business."""
    local = next((link.url for link in links if link.url.startswith("file:")), "")
    return shortened(clean(unquote(local.rpartition("/")[2])), _LABEL_BYTES)


def _source_of_description(candidate: Candidate, links: list[Access]) -> str:
    day = candidate.viewed
    site = f"{shortened(str(urlsplit(links[0].url).hostname), _LABEL_BYTES).removeprefix('www.')}, " if links else ""
    viewed = f"{site}viewed {_MONTHS[day.month - 1]} {day.day}, {day.year}"
    return f"Description based on online resource{_source_of_title(candidate)} ({viewed})."


def _source_of_title(candidate: Candidate) -> str:
    if not _transcribed_title(candidate.metadata)[0]:
        return "; title devised"
    if not (source := _source(candidate.metadata, "title")):
        return ""
    if source == "link":
        return "; title from linking web page"
    return f"; title from {'PDF ' * (candidate.format == 'pdf')}{source}"


def _other_versions(verdict: Verdict) -> Iterator[Field]:
    for version in dict.fromkeys(verdict.versions):
        title = _phrase(version.title)
        number = f"(OCoLC){version.oclc_number}" if version.oclc_number else ""
        yield _field(
            "776", "08", ("i", f"{version.carrier} version:"), ("t", title and with_period(title)), ("w", number)
        )


def _web_links(links: tuple[Access, ...]) -> list[Access]:
    """Files first, each address once."""
    found: dict[str, Access] = {}
    for link in sorted(links, key=lambda each: each.role != "file"):
        if url := _web_address(link.url):
            found.setdefault(url, Access(url, link.label, link.role))
    return list(found.values())


def _web_address(url: str) -> str | None:
    """None for a local path, or an address too long for a field: cut short, it would lead nowhere."""
    url = quote(url.strip(), safe="%/:?#[]@!$&'()*+,;=", errors="replace")
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname or len(url) > _URL_BYTES:
        return None
    return url.replace(parts.netloc, parts.netloc.rpartition("@")[2], 1)  # a password has no place in a catalog


def _locations(links: list[Access]) -> Iterator[Field]:
    several = sum(link.role == "file" for link in links) > 1
    for link in links:
        label = shortened(clean(link.label), _LABEL_BYTES) if several or link.role != "file" else ""
        yield _field("856", "40" if link.role == "file" else "42", ("3", label), ("u", link.url))
