"""The collection assessment of one agency, or of all, as a JSON value."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from catalog_match.verdict import SURE_VERDICTS
from govharvest.pipeline.catalogs import loaded_catalogs, open_catalogs
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.scoping.auditing import estimate
from govharvest.pipeline.surveying.coverage import survey
from govharvest.pipeline.surveying.matches import one_catalog
from govharvest.pipeline.surveying.owners import harvested_owner
from govharvest.reports import audits as audit_values
from govharvest.reports import cautions, coverage
from govharvest.reports.assessment.figures import figures, totals
from govharvest.reports.assessment.tallies import Tally, tally_of
from govharvest.reports.assessment.words import summary
from govharvest.reports.values import Json
from govharvest.workspace import audits, harvests
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace

_QUICKLY_COMPARED = 2_000  # publications and catalog records together
_OF_A_CRAWL = ("crawl", "agency", "sources", "started", "finished", "state", "paused_by", "addresses", "queued")


def assess(workspace: Workspace, agency: str | None, progress: Progress, *, both_ways: bool | None = True) -> Json:
    """`both_ways` adds the catalogs' side, which reads every publication and record; None adds it if that is quick."""
    as_of, owners = datetime.now(UTC), workspace.agencies(agency)
    tallies = _tallies(workspace, owners, progress)
    whole = sum(tallies.values(), Tally())
    if both_ways is None:
        both_ways = _is_quickly_compared(workspace, owners, whole)
    found = figures(whole) | {
        "as_of": as_of.isoformat(timespec="seconds"),
        "agency": owners[0].name if len(owners) == 1 else None,
        "agencies": [{"agency": owner.name} | totals(tally) for owner, tally in tallies.items()],
        "crawls": [{key: report[key] for key in _OF_A_CRAWL} for report in whole.crawls],
        "coverage": list(_coverage(workspace, owners, progress)) if both_ways else None,
        "audit": _latest_audit(workspace, owners),
        "cautions": list(dict.fromkeys(_cautions(workspace, tallies))),
    }
    return {"summary": summary(found)} | found


def _tallies(workspace: Workspace, owners: Sequence[StoredAgency], progress: Progress) -> dict[StoredAgency, Tally]:
    tallies = {}
    with progress.stage("Counting agencies") as update, workspace.database.reading() as connection:
        for owner in owners:
            tallies[owner] = tally_of(connection, owner)
            update(len(tallies), len(owners))
    return tallies


def _is_quickly_compared(workspace: Workspace, owners: Sequence[StoredAgency], whole: Tally) -> bool:
    with open_catalogs(workspace) as catalogs:
        if (publications := len(catalogs) * whole.publications.total()) > _QUICKLY_COMPARED:
            return False
        holders = [harvested_owner(workspace, each).holder() for each in owners]
        return publications + sum(holder.count_in(each) for holder in holders for each in catalogs) <= _QUICKLY_COMPARED


def _coverage(workspace: Workspace, owners: Sequence[StoredAgency], progress: Progress) -> Iterator[Json]:
    for name in loaded_catalogs(workspace):
        with one_catalog(workspace, name) as one:
            for owner in owners:
                yield coverage.figures(survey(workspace, harvested_owner(workspace, owner), one, progress))


def _latest_audit(workspace: Workspace, owners: Sequence[StoredAgency]) -> Json | None:
    """Of just these agencies: a sample of all says little of one, and a sample of one nothing of the rest."""
    fitting: list[str | None] = [None] if len(owners) == len(workspace.agencies()) else []
    fitting += [owners[0].name] if len(owners) == 1 else []
    with workspace.database.reading() as connection:
        drawn = [each for each in audits.all_audits(connection) if each.sample.agency in fitting]
    return audit_values.found(estimate(workspace, drawn[-1])) if drawn else None


def _cautions(workspace: Workspace, tallies: Mapping[StoredAgency, Tally]) -> Iterator[str]:
    has_catalog = bool(loaded_catalogs(workspace))
    if tallies and not has_catalog:
        yield "No catalog is loaded, so it is not known what is catalogued already; load one with `catalog load`."
    yield from cautions.missing_catalog(workspace)
    for owner, tally in tallies.items():
        verdicts = tally.by("verdict")
        if has_catalog and verdicts["unchecked"]:
            yield f"Not all publications of {owner.name} have been looked up in the catalog; `run --no-fetch` does so."
        yield from cautions.weak_catalogs(workspace, owner, verdicts.total(), sum(verdicts[it] for it in SURE_VERDICTS))
        yield from filter(None, (_shortfall(owner, crawl) for crawl in tally.crawls))


def _shortfall(owner: StoredAgency, crawl: Json) -> str | None:
    which = f"Crawl {crawl['crawl']} of {owner.name}"
    if crawl["state"] == harvests.FAILED:
        return f"{which} could not get at {', '.join(crawl['sources'])}, so what is there now is not known."
    if crawl["state"] != "complete" or not crawl["finished"]:
        return f"{which} has not finished, so publications may be missing from these figures."
    return None
