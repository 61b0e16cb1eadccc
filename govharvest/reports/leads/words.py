"""Leads in sentences, for the command and the page."""

from collections.abc import Iterator, Mapping

from govharvest.pipeline.catalogs import open_catalogs
from govharvest.reports import cautions
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json
from govharvest.workspace.folder import Workspace

_COUNTED_AS = {
    "lead": "in neither the catalog nor the harvest",
    "doubtful": "perhaps in the catalog",
    "unchecked": "not in the harvest and not looked up in a catalog",
    "catalogued": "in the catalog",
    "harvested": "in the harvest",
}
_PROOFS = {"address": "address", "doi": "DOI", "number": "report number", "title": "title and year"}


def summary(standings: Mapping[str, int]) -> str:
    if not (total := sum(standings.values())):
        return "No federal report is cited in the references that have been extracted."
    parts = ", ".join(f"{count:,} {_COUNTED_AS[name]}" for name, count in standings.items() if count)
    return f"The references cite {counted(total, 'federal report')}: {parts}."


def standing_of(line: Json) -> str:
    if held := line["harvested"]:
        name = held["publication"] or held["path"] or "a file that is in no listed publication"
        return f"By its {_PROOFS[held['proof']]}, it is {name}."
    return str(line["reasons"][0]) if line["reasons"] else ""


def cautions_on(workspace: Workspace) -> Iterator[str]:
    yield from cautions.missing_catalog(workspace)
    with open_catalogs(workspace) as catalogs:
        yield from cautions.stale_catalogs(workspace, catalogs)
        if not catalogs:
            yield "No catalog is loaded, so any of these may be catalogued; `catalog load` loads one."
