"""Writing entries in the export formats."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from pymarc import Record

from catalog_match.local_fields import LocalFields
from catalog_match.writing import write_records
from govharvest.reports import gpo_sheet, groups, values
from govharvest.reports.entries import Entry
from govharvest.reports.layouts import Layout
from govharvest.reports.records import Drafter
from govharvest.reports.review_values import reviewed
from govharvest.reports.sheets import write_sheet, write_workbook
from govharvest.reports.suggested import SUGGESTED_COLUMNS, suggested_cells
from govharvest.workspace.reviews import state_of
from govharvest.workspace.storage import ARCHIVES_NAME

_COLUMNS = (
    *("id", "verdict", "change", "title", "subtitle", "authors", "year", "report_numbers", "publisher", "language"),
    *("agency", "head", "files", "landing_page", "records", "near", "reasons"),
    *("trusted", "scope", "sure", "first_seen", "kind", "catalog_only"),
    *("review", "catalog", "format", *SUGGESTED_COLUMNS, "batches"),
    *("missing", "supersessions", "related", "suspicious"),
)

Part = Callable[[BinaryIO], object]  # writes one file


class Item(NamedTuple):
    """A publication in its two forms. A format needs only one of them, so each is made when it is asked for."""

    line: Callable[[], values.Json]
    record: Callable[[], Record]


def item_of(entry: Entry, drafter: Drafter, local_fields: LocalFields) -> Item:
    return Item(
        partial(_line, entry, drafter), lambda: local_fields.add_to(drafter.record(entry), entry.publication.id)
    )


def parts(items: Iterable[Item], layout: Layout) -> Iterator[Part]:
    """Each must be written before the next is asked for."""
    if layout.split is None:
        yield partial(_write, items, layout)
        return
    rest = iter(items)
    for first in rest:
        yield partial(_write, chain([first], islice(rest, layout.split - 1)), layout)


def _write(items: Iterable[Item], layout: Layout, out: BinaryIO) -> None:
    lines = (item.line() for item in items)
    write_table = write_workbook if layout.format.endswith("xlsx") else write_sheet
    if layout.is_marc:
        write_records((item.record() for item in items), "marc8" if layout.marc8 else layout.format, out)
    elif layout.format == "jsonl":
        out.writelines(json.dumps(line).encode() + b"\n" for line in lines)
    elif layout.is_for_gpo:
        write_table(gpo_sheet.COLUMNS, map(gpo_sheet.row, lines), out)
    else:
        write_table(_COLUMNS, map(_row, lines), out)


def _line(entry: Entry, drafter: Drafter) -> values.Json:
    publication = entry.publication
    files = [
        groups.placed(file) | {"warc": f"{ARCHIVES_NAME}/{copy.file}", "offset": copy.offset}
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
        **groups.grouped(publication),
        "scope_decision": values.decided(publication.scope_decision),
        **values.matched(publication.verdict),
        "change": publication.change,
        "first_seen": publication.first_seen.date().isoformat(),
        "last_seen": publication.last_seen.date().isoformat(),
        "format": publication.format,
        "oclc_numbers": [each.oclc_number for each in publication.verdict.versions if each.oclc_number],
        "review": state_of(entry.review),
        "decision": entry.review and reviewed(entry.review),
        "suggestions": drafter.suggestions(entry),
        "batches": [each.name for each in entry.batches],
    }


def _row(line: values.Json) -> values.Json:
    scope = {key: line["scope_decision"][key] for key in ("scope", "sure", "kind", "catalog_only")}
    listed = {
        "files": [file["url"] for file in line["files"]],
        "missing": [each["text"] for each in line.get("missing", ())],
        "supersessions": [each["text"] for each in line.get("supersessions", ())],
        "related": [f"{each['relation']} {each['id']}" for each in line.get("related", ())],
        "suspicious": [" ".join(each["reasons"]) for each in line.get("integrity", ()) if each["suspicious"]],
    }  # a stored batch may be older than these keys
    return line | scope | suggested_cells(line["suggestions"]) | listed
