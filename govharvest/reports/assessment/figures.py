"""A tally as JSON values."""

from collections.abc import Sequence

from govharvest.reports.assessment.tallies import Tally, counted_by
from govharvest.reports.entries import VERDICTS
from govharvest.reports.summary import CHANGES
from govharvest.reports.values import Json
from govharvest.workspace.outcomes import Outcome


def figures(tally: Tally) -> Json:
    verdicts, changes = tally.by("verdict"), tally.by("change")
    return totals(tally) | {
        "files": {each.value: tally.files[each] for each in Outcome},
        "verdicts": {name: verdicts[name] for name in VERDICTS},
        "changes": {name: changes[name] for name in CHANGES},
        "kinds": _groups(tally, "kind"),
        "years": sorted(_groups(tally, "year"), key=lambda row: (row["year"] is None, row["year"])),
        "formats": _groups(tally, "format"),
    }


def totals(tally: Tally) -> Json:
    return {
        "funnel": _funnel(tally),
        "review": {"waiting": tally.waiting, "decided": dict(sorted(tally.decided.items()))},
        "could_not_look": _could_not_look(tally),
    }


def _funnel(tally: Tally) -> Json:
    files = tally.files
    return {
        "addresses": files.total(),
        "files": files.total() - files[Outcome.UNFETCHED],
        "in_scope": files[Outcome.IN] + files[Outcome.PART],
        "publications": tally.publications.total(),
        "candidates": tally.candidates.total(),
        "reviewed": tally.decided.total(),
    }


def _groups(tally: Tally, facet: str) -> list[Json]:
    """The largest first."""
    candidates = counted_by(tally.candidates, facet)
    ordered = sorted(tally.by(facet).items(), key=lambda pair: (-pair[1], str(pair[0])))
    return [{facet: name, "publications": count, "candidates": candidates[name]} for name, count in ordered]


def _could_not_look(tally: Tally) -> Json:
    obstacles = _obstacles(tally.crawls)
    return {
        "addresses": sum(each["count"] for each in obstacles),
        "obstacles": obstacles,
        "queued": sum(each["queued"] for each in tally.crawls),
        "failed": tally.files[Outcome.FAILED],
        "unsupported": tally.files[Outcome.UNSUPPORTED],
        "needs_ocr": tally.needs_ocr,
        "waiting": tally.files[Outcome.WAITING],
    }


def _obstacles(reports: Sequence[Json]) -> list[Json]:
    merged: dict[str, Json] = {}
    for report in reports:
        for group in report["could_not_look"]:
            blank = {key: group[key] for key in ("obstacle", "meaning", "try")} | {"count": 0, "crawls": []}
            each = merged.setdefault(group["obstacle"], blank)
            each["count"] += group["count"]
            each["crawls"].append(report["crawl"])
    return sorted(merged.values(), key=lambda each: -each["count"])
