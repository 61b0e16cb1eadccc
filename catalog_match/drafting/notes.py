"""The notes: what else the publication says of itself, and what the cataloguer should know of the draft."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from pymarc import Field

from catalog_match.drafting.fields import (
    LABEL_BYTES,
    OUTSIDE_THE_PUBLICATION,
    field,
    phrase,
    phrases,
    source_of,
    year_of,
)
from catalog_match.drafting.issues import designation, looks_like_an_issue
from catalog_match.drafting.locations import file_name
from catalog_match.drafting.model import Access, Candidate
from catalog_match.drafting.titles import Title
from catalog_match.entry import DRAFT_NOTE
from catalog_match.fitting import clean, shortened
from catalog_match.transcription import bare, in_a_list, with_period
from engine.metadata.model import BY_HAND, Metadata
from engine.metadata.values.distribution import restricts
from engine.metadata.vocabulary import squeezed

_ABSTRACT_BYTES = 9000
_MOST_MISSING = 10
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_REVISED = re.compile(r"(?i)\b(?:last )?(?:updated|revised|rev\.|amended|(?:actualiz|revis)ad[oa])(?: on| en| el|:)? $")
_FUNDED_PARTS = {"e": "program_element_number", "f": "project_number", "g": "task_number", "h": "work_unit_number"}


def notes(candidate: Candidate) -> Iterator[Field]:
    """What the publication says of itself. In a serial, that is true of one issue only."""
    if candidate.is_serial:
        return
    metadata = candidate.metadata
    yield from (field("500", "  ", ("a", note)) for note in _quotations(candidate))
    yield from (field("500", "  ", ("a", _ended(clean(note)))) for note in candidate.supersessions)
    yield from _thesis(metadata)
    if restricts(statement := phrase(metadata.distribution)):
        yield field("506", "1 ", ("a", with_period(statement)))
    yield from _type_and_period(metadata)
    if abstract := bare(shortened(clean(metadata.abstract), _ABSTRACT_BYTES)):
        yield field("520", "3 ", ("a", with_period(abstract)))
    yield from _funding(metadata)


def cautions(candidate: Candidate, links: list[Access]) -> Iterator[Field]:
    doubts = () if candidate.is_reviewed else (DRAFT_NOTE, *_doubts(candidate))
    return (field("500", "  ", ("a", note)) for note in (*doubts, *_cautions(candidate, links)))


def _some_of(parts: tuple[str, ...]) -> str:
    more = f"; and {len(parts) - _MOST_MISSING} more" if parts[_MOST_MISSING:] else ""
    return "; ".join(parts[:_MOST_MISSING]) + more


def _ended(note: str) -> str:
    return f'{with_period(note[:-1])}"' if note.endswith('"') else with_period(note)


def _quotations(candidate: Candidate) -> Iterator[str]:
    metadata = candidate.metadata
    date, statement = _labelled_date(metadata), phrase(metadata.distribution)
    is_printed = (source_of(metadata, "date") or source_of(metadata, "year")) not in OUTSIDE_THE_PUBLICATION
    quoted = (
        date if is_printed and date != str(metadata.year) else "",
        "" if restricts(statement) else statement,
        *(phrase(metadata.other.get(name)) for name in ("supplementary_notes", "note")),
    )
    return (f'"{with_period(text)}"' for text in quoted if text)


def _labelled_date(metadata: Metadata) -> str:
    """Without its "Updated", it would pass for the date of a first edition."""
    date, evidence = phrase(metadata.date), metadata.evidence.get("date")
    before, found, _ = clean(evidence.text).partition(date) if evidence and date else ("", "", "")
    return label[0] + date if found and (label := _REVISED.search(before)) else date


def _doubts(candidate: Candidate) -> Iterator[str]:
    """Those that a person's look settles."""
    verdict = candidate.verdict
    if verdict.verdict == "possible":
        alike = list(verdict.likely or verdict.near)
        compare = f"compare with {in_a_list(alike)}" if alike else "search the catalog for it"
        yield f"May already be cataloged; {compare}."
    if candidate.metadata.evidence and not (candidate.metadata.trusted or candidate.twin):
        yield "Title, date or authors may have been misread."
    if candidate.fragment:
        yield "May be only a part of a larger publication."


def _cautions(candidate: Candidate, links: list[Access]) -> Iterator[str]:
    if candidate.missing:
        yield f"Harvested copy is incomplete: {_some_of(candidate.missing)}."
    if candidate.withdrawn:
        yield f"No longer online, but in the harvested copy: {_some_of(candidate.withdrawn)}."
    if candidate.altered_on:
        yield f"Content may have been removed or altered at the same address (noticed {candidate.altered_on})."
    if not (candidate.record_as or candidate.twin or candidate.is_reviewed) and looks_like_an_issue(candidate):
        yield "May be an issue of a serial."
    if candidate.catalog_only:
        yield "May be for cataloging only, and not for distribution to depository libraries."
    if not links and (name := file_name(candidate.links)):
        yield f'File name: "{name}".'
    if candidate.vanished and links:
        yield f"No longer online; formerly at {links[0].url}"


def _thesis(metadata: Metadata) -> Iterator[Field]:
    if degree := phrase(metadata.degree):
        given = {"b": degree, "c": phrase(metadata.institution), "d": str(year_of(metadata) or "")}
        *parts, (code, last) = [(code, text) for code, text in given.items() if text]
        yield field("502", "  ", *parts, (code, with_period(last)))


def _type_and_period(metadata: Metadata) -> Iterator[Field]:
    kind = phrase(metadata.other.get("report_type") or metadata.other.get("descriptive_note"))
    period = phrase(metadata.other.get("dates_covered"))
    if kind or period:
        kind = f"{kind};" if kind and period else kind and with_period(kind)
        yield field("513", "  ", ("a", kind), ("b", period and with_period(period)))


def _funding(metadata: Metadata) -> Iterator[Field]:
    printed = evidence.text if (evidence := metadata.evidence.get("contract_numbers")) else ""
    numbers = sorted((_kind_of_number(number, printed), number) for number in phrases(metadata.contract_numbers))
    parts = [(code, text) for code, name in _FUNDED_PARTS.items() if (text := phrase(metadata.other.get(name)))]
    if numbers or parts:
        yield field("536", "  ", *numbers, *parts)


def _kind_of_number(number: str, printed: str) -> str:
    """A grant's if the last label before it says so, and else a contract's."""
    before, found, _ = squeezed(printed).partition(squeezed(number) or "?")
    labels = re.findall("contract|grant|award", before) if found else []
    return "c" if labels and labels[-1] != "contract" else "b"


def source_of_description(candidate: Candidate, links: list[Access], title: Title) -> Iterator[Field]:
    viewed, source = f"({_viewed(candidate, links)}).", _source_of_title(candidate, title)
    if candidate.twin:
        copied = f"Description based on {candidate.twin.carrier.lower()} version record; online resource {viewed}"
        yield field("588", "  ", ("a", copied))
    elif candidate.is_serial:
        # The indicators stand for "Source of description:" and "Latest issue consulted:".
        issue = designation(candidate) or "Undated issue"
        yield field("588", "0 ", ("a", f"{issue}{source} {viewed}"))
        yield field("588", "1 ", ("a", f"{issue} {viewed}"))
    else:
        yield field("588", "  ", ("a", f"Description based on online resource{source} {viewed}"))


def _viewed(candidate: Candidate, links: list[Access]) -> str:
    day = candidate.viewed
    site = f"{shortened(str(urlsplit(links[0].url).hostname), LABEL_BYTES).removeprefix('www.')}, " if links else ""
    return f"{site}viewed {_MONTHS[day.month - 1]} {day.day}, {day.year}"


def _source_of_title(candidate: Candidate, title: Title) -> str:
    if not title.proper:
        return "; title devised"
    if not (source := source_of(candidate.metadata, "title")) or source == BY_HAND:
        return ""
    if source == "link":
        return "; title from linking web page"
    source = "report documentation page" if source == "form" else source
    return f"; title from {'PDF ' * (candidate.format == 'pdf')}{source}"
