"""The way of an address, as a JSON value whose `because` says it in a sentence."""

from collections.abc import Iterable, Iterator, Sequence

from govharvest.pipeline.scoping.tracing import Trace, trace
from govharvest.reports import groups, values
from govharvest.reports.entries import is_candidate
from govharvest.reports.review_values import batched, reviewed
from govharvest.workspace import batches, reviews
from govharvest.workspace.batches import Batch
from govharvest.workspace.folder import Workspace
from govharvest.workspace.publications import Publication
from govharvest.workspace.reviews import CLOSED, Review, state_of

_STATES = {
    "queued": "It waits in the queue of an unfinished crawl; `run` goes on with that.",
    "gone": "It was harvested before, and is no longer there.",
    "redirected": "It redirects to an address that has not been fetched.",
    "waiting": "It has been fetched, and not yet assessed; `run` goes on with that.",
    "special": "It is held, and left out of every export, until a person has looked at it; `overrule` releases it.",
    "out": "It is out of scope; `overrule` changes that.",
    "in": "It is a publication, and no run has grouped it since.",
    "part": "It is a part of a publication, and no run has grouped it since.",
}
_PROBLEMS = {
    "unfetched": "It could not be fetched",
    "failed": "It was fetched, and could not be read",
    "unsupported": "It was fetched, and cannot be read",
    "skipped": "It was fetched, and passed over",
}
_ROLES = {
    "head": "It is the head of",
    "part": "It is a part of",
    "format": "It is another format of",
    "copy": "It is a copy of a file of",
    "landing page": "It is out of scope itself, and is the landing page of",
}


def explained(workspace: Workspace, given: Iterable[str], agency: str | None) -> Iterator[values.Json]:
    with workspace.database.reading() as connection:
        for address, found in trace(workspace, given, agency):
            if publication := found.publication:
                sent_in = batches.holding(connection, publication.id, publication.files)
                yield _traced(address, found, reviews.history(connection, publication.id), sent_in)
            else:
                yield _traced(address, found)


def _traced(given: str, trace: Trace, history: Sequence[Review] = (), sent_in: Sequence[Batch] = ()) -> values.Json:
    file, visit = trace.file, trace.visit
    assessment = file.assessment if file else None
    return {
        "given": given,
        "url": trace.url,
        "agency": trace.agency.real_name if trace.agency else None,
        "state": trace.state,
        "because": _because(trace, reviews.in_force(history)),
        "linked_from": list(trace.linked_from),
        "last_try": visit
        and {"at": visit.at.isoformat(timespec="seconds"), "status": visit.status, "problem": visit.problem},
        "redirects": list(trace.redirects),
        "sha256": file.sha256 if file else None,
        "title": assessment.metadata.title if assessment else None,
        "scope_decision": assessment and values.decided(assessment.decision),
        "labels": list(map(values.labelled, trace.labels)),
        "publication": trace.publication and _publication(trace.publication, trace.role, history, sent_in),
    }


def _publication(
    publication: Publication, role: str | None, history: Sequence[Review], sent_in: Sequence[Batch]
) -> values.Json:
    review = reviews.in_force(history)
    return {
        "id": publication.id,
        "role": role,
        "title": reviews.as_reviewed(publication, review).metadata.title,
        "head": publication.head.url,
        "files": len(publication.files),
        **groups.grouped(publication),
        "change": publication.change,
        "candidate": _is_candidate(publication, review),
        **values.matched(publication.verdict),
        "review": state_of(review),
        "decision": review and reviewed(review),
        "decisions": list(map(reviewed, history)),
        "batches": list(map(batched, sent_in)),
    }


def _is_candidate(publication: Publication, review: Review | None) -> bool:
    return publication.listed and is_candidate(publication.verdict.verdict, publication.verdict.records, review)


def _fate(publication: Publication, review: Review | None) -> str:
    if review and review.state in CLOSED:
        return f"{review.made_by} marked {review.state}, so it is no candidate"
    return "is a candidate" if _is_candidate(publication, review) else "is catalogued, so it is no candidate"


def _because(trace: Trace, review: Review | None) -> str:
    publication = trace.publication
    if not (publication and publication.listed):
        return _standing(trace)
    fate = _fate(publication, review)
    if (
        publication.change == "vanished"
        and trace.file
        and trace.file.sha256 not in {each.sha256 for each in publication.files}
    ):
        return f"{_standing(trace)} What it held before is {publication.id}, which {fate}."
    place = f"{_ROLES[trace.role or 'head']} {publication.id}, which {fate} ({publication.verdict.verdict})."
    return place if trace.state in ("in", "part", "out") else f"{_standing(trace)} {place}"


def _standing(trace: Trace) -> str:
    if trace.state in _PROBLEMS:
        problem = trace.file.problem if trace.file else trace.visit and trace.visit.problem
        return f"{_PROBLEMS[trace.state]}: {problem}."
    if trace.file and trace.file.label and trace.state in ("out", "special"):
        return f"{trace.file.label.made_by} decided that it is {trace.state}, so it is left out of every export."
    if trace.state in _STATES:
        return _STATES[trace.state]
    if trace.state == "linked":
        cause = (
            "no crawl has followed the link" if trace.within_bounds else "its host is not among those that are crawled"
        )
        return f"A harvested page links to it, but {trace.barred or cause}; `add` fetches it."
    where = "" if trace.within_bounds else f", and {trace.barred or 'it is on no site that is crawled'}"
    return f"It has never been met: no harvested page links to it{where}; `add` enters it."
