"""Families of versions as JSON values: their list, one's timeline, and its matrix."""

from dataclasses import asdict

from govharvest.pipeline.grouping.appraising import Appraisal, Appraised
from govharvest.pipeline.grouping.revisiting import name_at
from govharvest.pipeline.grouping.timelines import Copy, Leg, Timeline
from govharvest.reports.comparisons.values import frequencies, similarity
from govharvest.reports.groups import integrity
from govharvest.reports.review_values import moment
from govharvest.reports.values import Json
from govharvest.workspace import families
from govharvest.workspace.folder import Workspace
from govharvest.workspace.publications import Publication

_COMMONEST = 10


def listed(workspace: Workspace, agency: str | None, *, offset: int, limit: int) -> Json:
    names = {each.id: each.name for each in workspace.agencies(agency)}
    with workspace.database.reading() as connection:
        page, total = families.outlines(connection, list(names), offset=offset, limit=limit)
    outlined = [
        {
            "family": each.id,
            "agency": names[each.agency_id],
            "title": each.title,
            "head": each.url,
            "versions": each.versions,
            "overwritings": each.overwritings,
            "suspicious_steps": each.suspicious,
            "last_seen": moment(each.last_seen),
        }
        for each in page
    ]
    return {"total": total, "items": outlined}


def family(timeline: Timeline) -> Json:
    return {
        "family": timeline.id,
        "agency": timeline.agency.name,
        "title": timeline.members[-1].metadata.title,
        "versions": len(timeline.members),
        "files": list(map(_copy, timeline.copies)),
        "steps": list(map(_leg, timeline.legs)),
    }


def matrix(appraisal: Appraisal) -> Json:
    pairs = [{"one": one.number, "other": other.number, **similarity(found)} for one, other, found in appraisal.pairs]
    return {"files": list(map(_appraised, appraisal.files)), "pairs": pairs}


def _named(copy: Copy) -> Json:
    return {"number": copy.number, "name": name_at(copy.url), "url": copy.url, "sha256": copy.sha256}


def _copy(copy: Copy) -> Json:
    return _named(copy) | {
        "role": copy.role,
        "first_seen": copy.seen and moment(copy.seen.first),
        "last_seen": copy.seen and moment(copy.seen.last),
        "id": copy.member.id,
        "publication": _version(copy.member) if copy.role == "version" else None,
    }


def _version(member: Publication) -> Json:
    claims = member.lineage.claims
    return {
        "title": member.metadata.title,
        "version": claims.statement if claims else None,
        "supersessions": [each.sentence for each in claims.supersessions] if claims else [],
        "order": member.lineage.order,
        "verdict": member.verdict.verdict,
        "change": member.change,
        "listed": member.listed,
        "parts": sum(each.role == "part" for each in member.files),
    }


def _leg(leg: Leg) -> Json:
    transition = leg.transition
    untested: Json = {"suspicious": None, "reasons": [], "tests": []}
    return {
        "earlier": leg.earlier.number,
        "later": leg.later.number,
        "overwritten": bool(transition and transition.overwritten),
        "announced": transition and transition.announced,
        "noticed": transition and transition.noticed_on,
        "problem": leg.why_untested,
        **(integrity(transition.step) if transition and transition.step else untested),
    }


def _appraised(file: Appraised) -> Json:
    areas = asdict(file.profile.areas) if file.profile else {}
    return _named(file.copy) | {
        "notes": list(file.notes),
        "areas": {kind: round(area / (sum(areas.values()) or 1), 4) for kind, area in areas.items()} or None,
        "frequencies": file.profile and frequencies(file.profile, _COMMONEST),
    }
