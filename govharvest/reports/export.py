"""Writing entries in the five export formats."""

import codecs
import csv
import json
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import BinaryIO

from catalog_match.candidates import Access, Candidate, draft_record
from catalog_match.writing import write_records
from govharvest.reports import values
from govharvest.reports.entries import Entry
from govharvest.workspace.folder import ARCHIVES_NAME

_COLUMNS = (
    *("id", "verdict", "change", "title", "subtitle", "authors", "year", "report_numbers", "publisher", "language"),
    *("agency", "head", "files", "landing_page", "records", "near", "reasons"),
    *("trusted", "scope", "sure", "first_seen"),
)
_MOST_IN_A_CELL = 32_000  # Excel's limit is 32,767, and it spills the rest into the next row


def write(entries: Iterable[Entry], form: str, out: BinaryIO, organization_code: str) -> None:
    if form == "jsonl":
        out.writelines(json.dumps(_line(entry)).encode() + b"\n" for entry in entries)
    elif form == "csv":
        _write_csv(entries, out)
    else:
        today = datetime.now(UTC).date()
        records = (draft_record(_candidate(entry), organization_code or None, today) for entry in entries)
        write_records(records, form, out)


def _line(entry: Entry) -> values.Json:
    publication = entry.publication
    files = [
        {"url": file.url, "sha256": file.sha256, "role": file.role, "label": file.label}
        | {"warc": f"{ARCHIVES_NAME}/{copy.file}", "offset": copy.offset}
        for file, copy in zip(publication.files, entry.copies, strict=True)
    ]
    return {
        "id": publication.id,
        "former_ids": list(entry.former_ids),
        "agency": entry.agency,
        **values.described(publication.metadata),
        "head": publication.head.url,
        "files": files,
        "landing_page": publication.grouping.landing_page,
        "grouping": {"reasons": list(publication.grouping.reasons)},
        "scope_decision": values.decided(publication.scope_decision),
        **values.matched(publication.verdict),
        "change": publication.change,
        "first_seen": publication.first_seen.date().isoformat(),
        "last_seen": publication.last_seen.date().isoformat(),
    }


def _write_csv(entries: Iterable[Entry], out: BinaryIO) -> None:
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out, "replace"))
    writer.writerow(_COLUMNS)
    for entry in entries:
        line = _line(entry)
        line |= {key: line["scope_decision"][key] for key in ("scope", "sure")}
        line["files"] = [file["url"] for file in line["files"]]
        writer.writerow(_cell(line[column]) for column in _COLUMNS)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    text = " ".join(text.split())
    text = text if len(text) <= _MOST_IN_A_CELL else text[:_MOST_IN_A_CELL] + "…"
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text  # or a spreadsheet would run it


def _candidate(entry: Entry) -> Candidate:
    publication = entry.publication
    links = [Access(file.url, file.label) for file in publication.files if file.role != "copy"]
    if publication.grouping.landing_page:
        links.append(Access(publication.grouping.landing_page, role="landing"))
    return Candidate(
        id=publication.id,
        metadata=publication.metadata,
        verdict=publication.verdict,
        agency=entry.agency,
        format=publication.format,
        links=tuple(links),
        viewed=publication.last_seen.date(),
        vanished=publication.change == "vanished",
        fragment=publication.scope_decision.scope == "part" and all(file.role != "part" for file in publication.files),
    )
