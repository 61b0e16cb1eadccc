"""Looking each work up in the catalogs, once for as long as they and its description stay the same."""

import json
from collections.abc import Iterator, Sequence

from catalog_match.catalog import Catalog
from catalog_match.verdict import Verdict
from engine.entities.government.reports import Report
from engine.metadata.model import Metadata
from engine.plain import from_plain
from govharvest.pipeline.catalogs import open_catalogs
from govharvest.pipeline.digests import digest, source_digest
from govharvest.pipeline.verdicts import Matcher, open_matcher
from govharvest.reports.leads.index import INDEX, basis_of, set_basis
from govharvest.reports.side_files import writing
from govharvest.reports.values import Json
from govharvest.workspace.folder import Workspace

_AT_A_TIME = 200
_MOST_NEAR = 3
_LACKING = "FROM work WHERE key NOT IN (SELECT key FROM verdict)"
_NEXT = f"SELECT id, key, (SELECT report FROM shown WHERE shown.work = id) {_LACKING} AND id > ? ORDER BY id LIMIT ?"
_UNREAD = Verdict("unchecked", reasons=("No title or number could be read in the citation, so it was not looked up.",))


def key_of(report: Report) -> str:
    identifiers = report.report_numbers, report.doi, report.url
    return digest(report.title or report.text, report.authors, report.year, report.authority, identifiers)[:20]


def behind_by(workspace: Workspace) -> int:
    with open_catalogs(workspace) as catalogs, INDEX.reading(workspace) as index:
        source = _LACKING if basis_of(index, "verdicts") == _basis(catalogs) else "FROM work"
        return int(index.execute(f"SELECT count(*) {source}").fetchone()[0])


def steps(workspace: Workspace) -> Iterator[int]:
    with open_matcher(workspace) as matcher, INDEX.opened(workspace) as index:
        with writing(index):
            if basis_of(index, "verdicts") != (basis := _basis(matcher.catalogs)):
                index.execute("DELETE FROM verdict")
                index.execute("DELETE FROM finding")
                set_basis(index, "verdicts", basis)
        last = -1
        while rows := index.execute(_NEXT, [last, _AT_A_TIME]).fetchall():
            found = {key: _looked_up(matcher, from_plain(Report, json.loads(report))) for _, key, report in rows}
            with writing(index):
                if basis_of(index, "verdicts") != basis:  # another process has seen a newer catalog
                    return
                for key, each in found.items():
                    index.execute("REPLACE INTO verdict VALUES (?, ?)", [key, each["verdict"]])
                    index.execute("REPLACE INTO finding VALUES (?, ?)", [key, json.dumps(each)])
            last = rows[-1][0]
            yield len(rows)


def _basis(catalogs: Sequence[Catalog]) -> str:
    return digest(source_digest("catalog_match"), [(each.name, each.generation) for each in catalogs])


def _looked_up(matcher: Matcher, report: Report) -> Json:
    cited = Metadata(
        report.title,
        authors=report.authors,
        year=report.year,
        report_numbers=report.report_numbers,
        publisher=report.authority,  # it has the words that a record has, where a citation may give only initials
        doi=report.doi,
    )
    verdict = matcher.verdict(cited, report.url, None)
    if not (report.title or report.report_numbers or verdict.evidence):
        verdict = _UNREAD
    shown = verdict.evidence[: len(verdict.records) + _MOST_NEAR]
    return {
        "verdict": verdict.verdict,
        "records": list(verdict.records),
        "near": list(verdict.near),
        "reasons": list(verdict.reasons),
        "catalog": verdict.catalog,
        "compared": [{"record": each.record, "title": each.title, "kind": each.kind} for each in shown],
    }
