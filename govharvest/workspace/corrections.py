"""The fields that a person can correct, and a description with their values in place of the machine's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rapidfuzz import fuzz

from engine.metadata.model import BY_HAND, Evidence, Metadata
from engine.plain import to_plain

LABELS = {
    "title": "Title",
    "subtitle": "Subtitle",
    "authors": "Authors",
    "year": "Year",
    "publisher": "Publisher",
    "report_numbers": "Report numbers",
    "date": "Date as printed",
    "place": "Place",
    "edition": "Edition",
    "series": "Series",
    "responsibility": "Statement of responsibility",
    "language": "Language",
    "isbns": "ISBNs",
    "issn": "ISSN",
    "doi": "DOI",
    "keywords": "Keywords",
    "abstract": "Abstract",
}
LISTS = ("authors", "report_numbers", "isbns", "keywords")
_A_SLIP = 70  # from this likeness on, a correction mends what was read at the same place

Fields = Mapping[str, Any]  # as JSON values, by the names of `LABELS`


def fields_of(metadata: Metadata) -> dict[str, Any]:
    return {name: to_plain(getattr(metadata, name)) for name in LABELS}


def corrected(metadata: Metadata, corrections: Fields) -> Metadata:
    if not corrections:
        return metadata
    given: dict[str, Any] = {name: tuple(value) if name in LISTS else value for name, value in corrections.items()}
    values = {name: value for name, value in given.items() if value != getattr(metadata, name)}
    values = _outdated(metadata, values) | values
    evidence = {name: _evidence(metadata, name, value) for name, value in values.items()}
    return replace(metadata, **values, evidence=metadata.evidence | evidence)


def _outdated(metadata: Metadata, values: Fields) -> dict[str, Any]:
    """What was derived from a field would contradict its correction."""
    derived: dict[str, Any] = {"authority": None} if "publisher" in values else {}
    if "year" in values or "date" in values:
        year = str(values.get("year", metadata.year) or "")
        derived["issued"] = year or None
        if not (year and year in (metadata.date or "")):
            derived["date"] = None
    return derived


def _evidence(metadata: Metadata, name: str, value: Any) -> Evidence:
    read, typed = metadata.evidence.get(name), _spelled(value)
    if read and read.page and fuzz.ratio(_spelled(getattr(metadata, name)).lower(), typed.lower()) >= _A_SLIP:
        return replace(read, method=BY_HAND, confidence=1.0)
    return Evidence(BY_HAND, typed, method=BY_HAND, confidence=1.0)


def _spelled(value: Any) -> str:
    return "; ".join(value) if isinstance(value, tuple) else str(value or "")
