"""The assessment as a workbook, with a sheet for each table and the spreadsheet's own charts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO

from govharvest.reports.assessment.words import NAMES
from govharvest.reports.sheets import add_table, workbook
from govharvest.reports.values import Json

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

_COLOURS = ("#8FB4CC", "#155E8A")
_WIDEST_COLUMN = 120


@dataclass(frozen=True, slots=True)
class _Table:
    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    chart: str | None = None  # the type of a chart of all columns, by the first


def write_assessment_workbook(found: Json, out: BinaryIO) -> None:
    with workbook(out, row_by_row=False) as book:
        book.set_properties({"title": "Collection assessment"})
        for table in filter(lambda each: each.rows, _tables(found)):
            rows = (dict(zip(table.columns, row, strict=True)) for row in table.rows)
            sheet = add_table(book, table.name, table.columns, rows)
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)  # or printing would cut a chart in two
            for place, cells in enumerate(zip(table.columns, *table.rows, strict=True)):
                sheet.set_column(place, place, min(_WIDEST_COLUMN, 4 + max(len(str(each)) for each in cells)))
            if table.chart:
                _add_chart(book, sheet, table)


def _add_chart(book: "Workbook", sheet: "Worksheet", table: _Table) -> None:
    chart, last = book.add_chart({"type": table.chart}), len(table.rows)
    for place, colour in zip(range(1, len(table.columns)), _COLOURS, strict=False):
        ranges = {"categories": [table.name, 1, 0, last, 0], "values": [table.name, 1, place, last, place]}
        chart.add_series({"name": [table.name, 0, place], **ranges, "fill": {"color": colour}, "gap": 50})
    chart.set_title({"name": table.name})
    chart.set_legend({"position": "bottom"})
    chart.set_y_axis({"reverse": table.chart == "bar"})
    chart.set_size({"width": 720, "height": 400})
    sheet.insert_chart(1, len(table.columns) + 1, chart, {"description": f"A chart of the table {table.name}"})


def _tables(found: Json) -> Iterator[_Table]:
    about = [("Agency", found["agency"] or "All agencies"), ("As of", found["as_of"])]
    told = [*(("Finding", each) for each in found["summary"]), *(("Caution", each) for each in found["cautions"])]
    yield _Table("Summary", ("Collection assessment", "In short"), about + told)
    yield _Table("Funnel", ("Step", "Count"), _named(found["funnel"], "funnel"), "bar")
    yield _Table("Catalog coverage", ("Verdict", "Publications"), _named(found["verdicts"], "verdicts"), "bar")
    yield from _catalog_side(found["coverage"] or ())
    for facet, chart in (("kind", "bar"), ("year", "column"), ("format", "bar")):
        rows = [(row[facet] or "unknown", row["publications"], row["candidates"]) for row in found[f"{facet}s"]]
        yield _Table(f"{facet.title()}s", (facet.title(), "Publications", "Candidates"), rows, chart)
    yield _Table("Changes", ("Change", "Publications"), _named(found["changes"], "changes"), "bar")
    states = [("waiting", found["review"]["waiting"]), *found["review"]["decided"].items()]
    yield _Table("Review", ("State", "Publications"), states, "bar")
    yield _Table("Files", ("Outcome", "Files"), _named(found["files"], "files"), "bar")
    unseen = found["could_not_look"]
    obstacles = [(each["meaning"], each["count"], each["try"]) for each in unseen["obstacles"]]
    unread = [(*row, "") for row in _named(unseen, "unseen")]
    yield _Table("Could not look", ("What", "Count", "To try"), obstacles + unread)
    agencies = [(each["agency"], *(each["funnel"][step] for step in NAMES["funnel"])) for each in found["agencies"]]
    yield _Table("Agencies", ("Agency", *NAMES["funnel"].values()), agencies)
    keys = "crawl", "agency", "sources", "started", "finished", "state", "addresses", "queued"
    yield _Table("Crawls", [key.title() for key in keys], [[each[key] for key in keys] for each in found["crawls"]])
    yield _Table("Audit", ("Figure", "Estimate", "Low", "High"), _audit(found["audit"]))


def _named(counts: Json, names: str) -> list[tuple[str, int]]:
    return [(name, counts[key]) for key, name in NAMES[names].items()]


def _catalog_side(coverage: Sequence[Json]) -> Iterator[_Table]:
    records, missing = [], []
    for each in coverage:
        whose, held = (each["agency"], each["catalog"]), each["records"]
        counts = (held[part][key] for part in ("online", "on_crawled_hosts", "tangible") for key in ("total", "found"))
        records.append((*whose, *counts, each["links"]["dead"], each["links"]["moved"], each["duplicates"]["total"]))
        missing += [(*whose, why, count) for why, count in _named(held["missing"], "missing") if count]
    parts = (f"{part}{key}" for part in ("Online", "On crawled hosts", "Tangible") for key in ("", ", found"))
    yield _Table("Catalog records", ("Agency", "Catalog", *parts, "Dead links", "Moved links", "Duplicates"), records)
    yield _Table("Records not found", ("Agency", "Catalog", "Why", "Online records"), missing)


def _audit(audit: Json | None) -> list[tuple[object, ...]]:
    known = ((name, audit[key]) for key, name in NAMES["audit"].items() if audit and audit[key])
    return [(name, each["value"], each["low"], each["high"]) for name, each in known]
