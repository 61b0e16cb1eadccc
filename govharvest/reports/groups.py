"""How a publication was put together and how it stands to others, as JSON values."""

from collections.abc import Callable, Iterator, Sequence

from govharvest.pipeline.grouping.trying import Trial
from govharvest.reports.review_values import moment
from govharvest.reports.values import Json
from govharvest.workspace import publications, regroupings, reviews
from govharvest.workspace.folder import Workspace
from govharvest.workspace.lineages import Relative, Transition
from govharvest.workspace.publications import Publication, PublicationFile
from govharvest.workspace.regroupings import UNDO, Regrouping
from grouping.integrity.model import Step
from grouping.model import ABSENT, Evidence, Group


def grouped(publication: Publication) -> Json:
    """The keys that an export and `why` share."""
    grouping, lineage = publication.grouping, publication.lineage
    return {
        "grouping": {"reasons": list(grouping.reasons), "evidence": list(map(_evidence, grouping.evidence))},
        "missing": [
            {"label": each.label, "url": each.url, "cause": each.cause, "sha256": each.sha256, "text": each.sentence}
            for each in grouping.missing
        ],
        "supersessions": [
            {"kind": each.kind, "cites": each.text, "page": each.page, "text": each.sentence}
            for each in (lineage.claims.supersessions if lineage.claims else ())
        ],
        "family": lineage.family,
        "order": lineage.order,
        "related": list(map(_relative, lineage.relatives)),
        "integrity": list(map(_transition, lineage.transitions)),
    }


def placed(file: PublicationFile) -> Json:
    kind = file.division.kind if file.division else None
    return {"url": file.url, "sha256": file.sha256, "role": file.role, "label": file.label, "division": kind}


def integrity(step: Step) -> Json:
    tests = [
        {"name": each.name, "passed": each.passed, "judged": each.judged, "text": each.sentence} for each in step.tests
    ]
    return {"suspicious": step.suspicious, "reasons": list(step.reasons), "tests": tests}


def _evidence(evidence: Evidence) -> Json:
    rules = [
        {"rule": each.rule, "weight": each.weight, "text": each.text, "found": each.found, "veto": each.veto}
        for each in evidence.rules
    ]
    return {"found_by": evidence.found_by, "reason": evidence.reason, "total": evidence.total, "rules": rules}


def _relative(each: Relative) -> Json:
    described = {"title": each.title, "version": each.statement, "language": each.language}
    return {"relation": each.kind, "id": each.id, "head": each.url, **described, "reasons": list(each.reasons)}


def _transition(each: Transition) -> Json:
    untested: Json = {"suspicious": None, "reasons": [], "tests": []}
    return {
        "url": each.url,
        "sha256": each.sha256,
        "earlier": {"id": each.earlier_id, "url": each.earlier_url, "sha256": each.earlier_sha256},
        "overwritten": each.overwritten,
        "announced": each.announced,
        "noticed": each.noticed_on,
        "problem": each.problem or ("its files could not be read yet" if each.is_due else None),
        **(integrity(each.step) if each.step else untested),
    }


def outline(publication: Publication) -> Json:
    claims = publication.lineage.claims
    return {
        "id": publication.id,
        "title": publication.metadata.title,
        "version": claims.statement if claims else None,
        "head": publication.head.url,
        "change": publication.change,
        "files": list(map(placed, publication.files)),
        **grouped(publication),
    }


def outlines(workspace: Workspace, agency: str | None, only: Sequence[str]) -> Iterator[Json]:
    """Those that have any of the traits in `only`; versions of one work come together, the earliest first."""
    for owner in workspace.agencies(agency):
        with workspace.database.reading() as connection:
            listed = (each for each in publications.of_agency(connection, owner.id) if each.listed)
            found = [each for each in listed if any(TRAITS[name](each) for name in only)]
        found.sort(key=lambda each: (each.lineage.family or each.id, each.lineage.order or 0))
        yield from ({"agency": owner.real_name} | outline(each) for each in found)


TRAITS: dict[str, Callable[[Publication], bool]] = {
    "several-files": lambda each: len(each.files) > 1,
    "incomplete": lambda each: bool(each.grouping.missing),
    "related": lambda each: bool(each.lineage.relatives),
    "changed": lambda each: bool(each.lineage.transitions),
    "suspicious": lambda each: any(one.is_suspicious for one in each.lineage.transitions),
}


def tried(trial: Trial) -> Json:
    files = [
        {"url": member.url, "label": division.label if division else None, "absent": member.scope == ABSENT}
        for member, division in trial.proposal.divisions.items()
    ]
    return {"outcome": trial.outcome, **_evidence(trial.evidence), "files": files, "fields": trial.fields}


def differing(side: str, group: Group) -> Json:
    files = [each.member.url for each in group.files]
    return {"rules": side, "title": group.head.title, "files": files, "reasons": list(group.reasons)}


def regrouped(decision: Regrouping) -> Json:
    return {
        "decision": decision.id,
        "action": decision.action,
        "undoes": decision.undoes,
        "by": decision.made_by,
        "at": moment(decision.made_at),
        "note": decision.note,
        "sets": [[placed(each.file) for each in files] for files in decision.sets],
    }


def decisions(workspace: Workspace, agency: str | None) -> Iterator[Json]:
    for owner in workspace.agencies(agency):
        with workspace.database.reading() as connection:
            history = regroupings.of_agency(connection, owner.id)
        standing = {each.id for each in regroupings.in_force(history)}
        for each in history:
            is_undone = each.action != UNDO and each.id not in standing
            yield regrouped(each) | {"agency": owner.real_name, "undone": is_undone}


def outcome_of(workspace: Workspace, agency_id: int, decision: Regrouping) -> Json:
    """The publications that its files are in now, and the files that are in none."""
    found, unlisted = {}, []
    with workspace.database.reading() as connection:
        for file in (each.file for files in decision.sets for each in files):
            if holder := publications.holding(connection, agency_id, file.key):
                found[holder.id] = holder
            else:
                unlisted.append(file.url)
        decided = {id: reviews.on(connection, id) for id in found}
    outlined = [outline(each) | {"review": reviews.state_of(decided[id])} for id, each in found.items()]
    return {"publications": outlined, "unlisted": unlisted}
