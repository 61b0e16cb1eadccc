"""The leads that `filling` has worked out, the most cited first."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from sqlalchemy import Connection

from engine.entities.government.reports import GROUNDS
from engine.plain import to_plain
from govharvest.reports.following import PLACE_BITS, covered
from govharvest.reports.leads.index import INDEX
from govharvest.reports.sheets import write_sheet
from govharvest.reports.values import Json
from govharvest.workspace.folder import Workspace
from govharvest.workspace.holders import Owners, coverage, holders_of, owners_named

LEADS = ("lead", "doubtful", "unchecked")
STANDINGS = (*LEADS, "catalogued", "harvested")
MOST_CITERS = 100  # that are named for one work
COLUMNS = (
    *("id", "title", "authors", "year", "publisher", "report_numbers", "doi", "url"),  # as `match --list` reads them
    *("standing", "verdict", "records", "near", "cited_by_count", "cited_by", "why", "citation"),
)
_AT_A_TIME = 200
_THEIRS = "(:names IS NULL OR agency IN (SELECT value FROM json_each(:names)))"
_STANDING = """CASE WHEN is_harvested THEN 'harvested' WHEN verdict = 'unreported' THEN 'lead'
    WHEN verdict = 'possible' THEN 'doubtful' WHEN verdict = 'unchecked' THEN 'unchecked' ELSE 'catalogued' END"""
_RANKED = f"""SELECT id, key, counted.count, {_STANDING}
    FROM ({{}}) counted CROSS JOIN work USING (id) CROSS JOIN verdict USING (key) ORDER BY 3 DESC, title, key"""
_COUNTED = "SELECT id, count FROM work"
_COUNTED_OF_SOME = f"SELECT work AS id, count(DISTINCT document) AS count FROM citing WHERE {_THEIRS} GROUP BY work"
_CITERS = f"""SELECT sha256, json_extract(report, '$.text'), place FROM (
        SELECT min(citation) AS id FROM citing WHERE work = :work AND {_THEIRS} GROUP BY document LIMIT {MOST_CITERS}
    ) JOIN citation USING (id) JOIN source ON source.id = citation.id >> {PLACE_BITS} GROUP BY citation.id"""


class Leads:
    """One consistent view, for one agency's documents or for all."""

    def __init__(self, index: sqlite3.Connection, connection: Connection, owners: Owners, *, everything: bool) -> None:
        self._index, self._connection, self._owners = index, connection, owners
        self._names = {"names": None if owners.ids is None else json.dumps(owners.names)}
        ranked = index.execute(
            _RANKED.format(_COUNTED if owners.ids is None else _COUNTED_OF_SOME), self._names
        ).fetchall()
        self.standings = {name: sum(row[-1] == name for row in ranked) for name in STANDINGS}
        self._ranked = [row for row in ranked if everything or row[-1] in LEADS]

    def coverage(self) -> Json:
        return covered(self._index, coverage(self._connection, self._owners, ["references"]))

    def page(self, offset: int, limit: int) -> Json:
        total = len(self._ranked)
        return {
            "total": total,
            "next": offset + limit if offset + limit < total else None,
            "items": self._lines(self._ranked[offset : offset + limit]),
            "standings": self.standings,
            "coverage": self.coverage(),
        }

    def every_line(self) -> Iterator[Json]:
        for start in range(0, len(self._ranked), _AT_A_TIME):
            yield from self._lines(self._ranked[start : start + _AT_A_TIME])

    def _lines(self, rows: list[Any]) -> list[Json]:
        citers = {row[0]: self._index.execute(_CITERS, {"work": row[0], **self._names}).fetchall() for row in rows}
        holders = holders_of(self._connection, {each[0] for own in citers.values() for each in own}, self._owners)
        documents = {sha256: to_plain(each) for sha256, each in holders.items()}
        lines = []
        for id, key, count, standing in rows:
            cited_by = [
                {"document": documents[sha256], "text": text, **json.loads(place)}
                for sha256, text, place in citers[id]
                if sha256 in documents
            ]
            line = {"id": f"lead-{key[:10]}", "standing": standing, **self._facts(id, key)}
            lines.append(line | {"cited_by_count": count, "cited_by": cited_by})
        return lines

    def _facts(self, id: int, key: str) -> Json:
        query = "SELECT report, harvested, matched FROM shown, finding WHERE work = ? AND key = ?"
        report, harvested, matched = map(json.loads, self._index.execute(query, [id, key]).fetchone())
        grounds = dict(report.pop("grounds"))
        why = [
            {"ground": kind, "text": text.format(grounds[kind])} for kind, text in GROUNDS.items() if kind in grounds
        ]
        return {"citation": report, "why": why, **matched, "harvested": harvested}


@contextmanager
def open_leads(workspace: Workspace, agency: str | None = None, *, everything: bool = False) -> Iterator[Leads]:
    """With `everything`, also the cited reports that are catalogued or harvested."""
    owners = owners_named(workspace, agency)
    with INDEX.reading(workspace) as index, workspace.database.reading() as connection:
        yield Leads(index, connection, owners, everything=everything)


def write_csv(lines: Iterable[Json], out: BinaryIO) -> None:
    write_sheet(COLUMNS, map(_row, lines), out)


def _row(line: Json) -> Json:
    citation: Json = line["citation"]
    documents = (each["document"] for each in line["cited_by"])
    return (line | citation) | {
        "publisher": citation["authority"],
        "cited_by": [each["publication"] or each["path"] for each in documents],
        "why": [each["text"] for each in line["why"]],
        "citation": citation["text"],
    }
