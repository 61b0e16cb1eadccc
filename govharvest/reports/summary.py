"""What a run came to."""

from collections import Counter

from catalog_match.verdict import SURE_VERDICTS
from crawler.model import Ending
from govharvest.pipeline.run import RunResult
from govharvest.reports import cautions, values
from govharvest.reports.crawls import could_not_look
from govharvest.reports.entries import VERDICTS, count_candidates
from govharvest.workspace import assessments, crawls, harvests, publications
from govharvest.workspace.folder import Workspace

CHANGES = ("new", "same", "revised", "moved", "vanished")
PROBLEM_OUTCOMES = ("failed", "unsupported", "unfetched")
_EXAMPLES = 10


def summarise(workspace: Workspace, result: RunResult) -> values.Json:
    agency_id = result.agency.id
    verdicts, changes = Counter(dict.fromkeys(VERDICTS, 0)), Counter(dict.fromkeys(CHANGES, 0))
    incomplete, suspicious = 0, []
    with workspace.database.reading() as connection:
        harvest = harvests.latest_id(connection, agency_id)
        for id, verdict, change, lacks_parts, lineage in publications.standings(connection, agency_id):
            verdicts[verdict] += 1
            changes[change] += 1
            incomplete += lacks_parts and change != "vanished"
            suspicious += [
                {"id": id, "url": one.url, "reasons": list(one.step.reasons)}
                for one in (lineage.transitions if lineage else ())
                if one.step and one.step.suspicious and one.tested_in == harvest
            ]
        obstacles = [crawls.count_obstacles(connection, each.harvest) for each in result.harvested]
        summary: values.Json = {
            "agency": result.agency.real_name,
            "addresses": sum(each.captured for each in result.harvested),
            "queued": sum(each.waiting for each in result.harvested),
            "paused_by": None if result.ending == Ending.COMPLETE else result.ending,
            "could_not_look": could_not_look(sum(map(Counter, obstacles), Counter())),
            "documents_read": result.documents_read,
            "files": assessments.count_outcomes(connection, agency_id),
            "publications": verdicts.total(),
            "candidates": count_candidates(connection, agency_id),
            "verdicts": dict(verdicts),
            "changes": dict(changes),
            "incomplete": incomplete,
            "suspicious": suspicious,
            "catalog_records": result.catalog_size,
            "problems": [
                {"url": each.url, "outcome": each.outcome, "reason": each.problem}
                for outcome in PROBLEM_OUTCOMES
                for each in assessments.outcomes(connection, agency_id, [outcome], _EXAMPLES)
            ],
            "needs_ocr": assessments.awaiting_ocr(connection, agency_id),
            "described_from_links": assessments.count_unread(connection, agency_id),
            "errors": result.faults,
        }
    matched = sum(verdicts[name] for name in SURE_VERDICTS)
    weak = cautions.weak_catalogs(workspace, result.agency, verdicts.total(), matched)
    return summary | {"warnings": [*weak, *cautions.missing_catalog(workspace), *cautions.missing_archives(workspace)]}
