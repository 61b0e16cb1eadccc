"""The descriptions that `extract` makes, as MARCXML, Dublin Core or .cit text."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from itertools import chain, islice
from typing import BinaryIO
from urllib.parse import quote

from catalog_match.candidates import Access, Candidate, draft_record
from catalog_match.fitting import clean
from catalog_match.verdict import Verdict
from catalog_match.writing import write_records
from govharvest.pipeline.examining import Examined
from govharvest.pipeline.inputs import Input
from govharvest.reports.cit import cit_lines
from govharvest.reports.dublin_core import dublin_core

Described = Iterable[tuple[Input, Examined]]


def write_descriptions(format: str, described: Described, out: BinaryIO, organization_code: str | None = None) -> None:
    """`format` is "marcxml", "dc" or "cit". Each description is written as it comes, in UTF-8."""
    today = datetime.now(UTC).date()
    candidates = (_candidate(given, examined, today) for given, examined in described)
    if format == "marcxml":
        write_records((draft_record(each, organization_code, today) for each in candidates), format, out)
    elif format == "dc":
        out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<records>\n')
        out.writelines(map(dublin_core, candidates))
        out.write(b"</records>\n")
    elif format == "cit":
        out.writelines(f"{line}\n".encode() for line in _cit(iter(described)))
    else:
        raise ValueError(f"{format!r} is not one of the formats of a description: marcxml, dc, cit.")


def _cit(described: Iterator[tuple[Input, Examined]]) -> Iterator[str]:
    """The format holds one record, so each of several is headed by its file's name."""
    first = list(islice(described, 2))
    for position, (given, examined) in enumerate(chain(first, described)):
        if position:
            yield ""
        if len(first) > 1:
            yield f"==> {clean(given.label)} <=="
        yield from cit_lines(examined.metadata)


def _candidate(given: Input, examined: Examined, today: date) -> Candidate:
    metadata = examined.metadata
    local = f"file:/{quote(given.path.name, errors='replace')}" if given.path else None
    links = tuple(Access(url) for url in (given.url, local) if url)
    basis = f"{given.url or ''}\n{given.label}\n{metadata.title or ''}".encode(errors="replace")
    record_id = f"gh-{hashlib.sha256(basis).hexdigest()[:20]}"
    return Candidate(record_id, metadata, Verdict("unchecked"), given.agency, examined.format, links, today)
