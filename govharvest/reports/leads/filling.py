"""Bringing the leads up to date: references are judged, gathered into works, and looked up."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Generator, Iterator
from functools import partial
from typing import Any

from sqlalchemy import Connection

from engine.entities.government.reports import Report, federal_report
from engine.entities.model import Header, References
from engine.metadata.corporate.authorities import Authorities, load_authorities
from engine.plain import from_plain, to_plain
from govharvest.pipeline.digests import digest
from govharvest.pipeline.progress import Progress
from govharvest.reports import following
from govharvest.reports.leads import verdicts
from govharvest.reports.leads.harvested import Harvest
from govharvest.reports.leads.index import INDEX, basis_of, set_basis
from govharvest.reports.leads.works import Work, works_of
from govharvest.reports.side_files import take_steps, writing
from govharvest.workspace import identities
from govharvest.workspace.extraction_news import Wanted
from govharvest.workspace.folder import Workspace
from govharvest.workspace.holders import Holder, Owners, every_holder, held_extractions

MOST_SENTENCES = 10  # of one reference
_FOLLOWER = following.Follower(INDEX, Wanted(("references", "header")), "citation", ("report", "place"))
_HELD = f"""SELECT citation.id, sha256, report, place IS NULL
    FROM citation CROSS JOIN source ON source.id = citation.id >> {following.PLACE_BITS}
    WHERE +source.id IN (SELECT value FROM json_each(?)) ORDER BY citation.id"""


def behind_by(workspace: Workspace) -> int:
    """The results to take in, or else the works to look up."""
    if new := _FOLLOWER.behind_by(workspace):
        return new
    with INDEX.reading(workspace) as index, workspace.database.reading() as connection:
        is_stale = basis_of(index, "works") != _basis(index, connection)
    return is_stale + verdicts.behind_by(workspace)


def steps(workspace: Workspace) -> Generator[int, None, None]:
    """One pass, which ends even while a run goes on changing the workspace."""
    yield from _taking_in(workspace)
    _gather(workspace)
    yield from verdicts.steps(workspace)


def catch_up(workspace: Workspace, progress: Progress) -> None:
    take_steps("Reading the references", _FOLLOWER.behind_by(workspace), _taking_in(workspace), progress)
    _gather(workspace)
    take_steps("Looking the reports up", verdicts.behind_by(workspace), verdicts.steps(workspace), progress)


def _taking_in(workspace: Workspace) -> Iterator[int]:
    own = workspace.resources / "authorities"
    yield from _FOLLOWER.steps(workspace, partial(_rows, load_authorities(own if own.exists() else None)))


def _rows(authorities: Authorities, extractor: str, result: Any) -> list[tuple[Any, ...]]:
    if extractor == "header":
        header = from_plain(Header, result)
        return [(json.dumps({name: getattr(header, name) for name in ("title", "subtitle", "year", "doi")}), None)]
    rows = []
    for item, each in enumerate(from_plain(References, result), 1):
        if report := federal_report(each, authorities):
            place = {"item": item, "label": each.label, "page": each.page, "mentions": each.mentions[:MOST_SENTENCES]}
            rows.append((json.dumps(to_plain(report)), json.dumps(to_plain(place))))
    return rows


def _basis(index: sqlite3.Connection, connection: Connection) -> str:
    return digest(following.reached(index), identities.state(connection))


def _gather(workspace: Workspace) -> None:
    """All at once, since one new citation may join two works. It holds up no writer until it has its answer."""
    with INDEX.reading(workspace) as index, workspace.database.reading() as connection:
        if basis_of(index, "works") == (basis := _basis(index, connection)):
            return
        rows: dict[str, list[tuple[Any, ...]]] = {"work": [], "shown": [], "citing": []}
        for id, (work, citers, harvested) in enumerate(_works(index, connection)):
            report = work.described()
            citing = {(id, each.publication or each.sha256, each.agency or "", row) for row, each in citers}
            count, title = len({each[1] for each in citing}), (report.title or report.text).casefold()[:80]
            rows["work"].append((id, verdicts.key_of(report), bool(harvested), count, title))
            rows["shown"].append((id, json.dumps(to_plain(report)), json.dumps(harvested)))
            rows["citing"] += sorted(citing)
    with INDEX.opened(workspace) as index, writing(index):
        for table, own in rows.items():
            index.execute(f"DELETE FROM {table}")
            if own:
                index.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(own[0]))})", own)
        set_basis(index, "works", basis)


def _works(index: sqlite3.Connection, connection: Connection) -> Iterator[tuple[Work, list[tuple[int, Holder]], Any]]:
    """Each with the rows that cite it and their documents, and with what holds it."""
    holders: dict[str, list[Holder]] = defaultdict(list)
    for each in every_holder(connection):
        if each.publication or not any(other.publication for other in holders[each.sha256]):
            holders[each.sha256].append(each)
    rows: dict[str, list[int]] = defaultdict(list)
    citers, headers = {}, []
    for id, sha256, report, is_header in index.execute(_HELD, [held_extractions(connection, Owners())]):
        if is_header:
            headers.append((holders[sha256][0], json.loads(report)))
        else:
            rows[report].append(id)
            citers[id] = holders[sha256]
    if not rows:
        return
    harvest = Harvest(connection, headers)
    for work in works_of({from_plain(Report, json.loads(report)): ids for report, ids in rows.items()}):
        citing = [(row, each) for row in work.citations for each in citers[row]]
        yield work, citing, harvest.holding(work, (each for _, each in citing))
