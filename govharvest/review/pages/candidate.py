"""One candidate: its pages, its record, the nearest catalog records, and the decision."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from govharvest.errors import Conflict, NotFound, WrongCall
from govharvest.pipeline.reviewing.choices import REASONS, RECORD_KINDS, Decider
from govharvest.pipeline.reviewing.recording import record
from govharvest.pipeline.reviewing.selections import for_field
from govharvest.pipeline.reviewing.standing import standing_of
from govharvest.reports.dossiers import dossier, marked
from govharvest.reports.queue.rows import SIGNALS, signals_of
from govharvest.reports.review_words import deeds
from govharvest.reports.undoable import undoable
from govharvest.review.access.people import Cataloguer, Person, Reader
from govharvest.review.acting import ORIGIN, follow_up
from govharvest.review.answers import onward, show
from govharvest.review.browsing import Browsed, Browsing
from govharvest.review.desk import AtDesk, Desk
from govharvest.review.indexing import current_queue
from govharvest.review.presence import presence_at
from govharvest.review.record_form import PostedRecord, shown_fields
from govharvest.review.viewing.views import view_of
from govharvest.workspace.reviews import is_as_accepted

router = APIRouter()
_MOST_ISSUES = 200
_LOOKING_AHEAD = 20  # lines, for one that no one else has open


@router.get("/publications/{id}")
def candidate(request: Request, desk: AtDesk, person: Reader, browsing: Browsing, id: str) -> Response:
    return _page(request, desk, person, browsing, id)


@router.post("/publications/{id}")
def decide(
    request: Request, desk: AtDesk, person: Cataloguer, browsing: Browsing, id: str, posted: PostedRecord
) -> Response:
    following = _neighbour(desk, person, browsing, id)  # before a correction can move it in the order
    try:
        act = record(desk.workspace, [(id, posted.choice())], Decider(person.name, ORIGIN))
    except NotFound:
        raise
    except (Conflict, WrongCall) as error:
        return _page(request, desk, person, browsing, id, error, posted.changes)
    notices = follow_up(desk, act)
    if posted.action in ("save", "unreviewed") or act.rematched:
        return onward(request, browsing.at(f"/publications/{id}"), *notices)
    return onward(request, following, *notices)


@router.get("/publications/{id}/next")
def skip(request: Request, desk: AtDesk, person: Reader, browsing: Browsing, id: str) -> Response:
    return onward(request, _neighbour(desk, person, browsing, id))


@router.get("/publications/{id}/previous")
def go_back(request: Request, desk: AtDesk, person: Reader, browsing: Browsing, id: str) -> Response:
    return onward(request, _neighbour(desk, person, browsing, id, backwards=True))


@router.get("/publications/{id}/watch")
def watch(request: Request, desk: AtDesk, person: Reader, id: str, version: str) -> Response:
    """Whether someone else is at it, or has changed it."""
    with desk.workspace.database.reading() as connection:
        now = standing_of(connection, id)
    company = _company(desk, person, now.stored.id)
    return show(
        request, "candidate/watch.html", id=id, shown=version, change=now.change_since(version), company=company
    )


@router.get("/selection")
def selection(_: Reader, field: str, text: Annotated[str, Query(max_length=20_000)]) -> dict[str, str]:
    return {"value": for_field(field, text)}


def _neighbour(desk: Desk, person: Person, browsing: Browsed, id: str, *, backwards: bool = False) -> str:
    """The address of the next in the queue; at its end, that of the queue."""
    taken = set() if backwards else set(presence_at(desk).others(person.name).values())
    with current_queue(desk, browsing.query) as (queue, _):
        lines = queue.lines(_LOOKING_AHEAD if taken else 1, id, backwards=backwards)
    free = (f"/publications/{line['id']}" for line in lines if line["id"] not in taken)
    return browsing.at(next(free, "/queue"))


def _company(desk: Desk, person: Person, id: str) -> list[str]:
    presence = presence_at(desk)
    if person.may_act_as("cataloguer"):
        presence.note(person.name, id)
    return sorted(name for name, theirs in presence.others(person.name).items() if theirs == id)


def _page(
    request: Request,
    desk: Desk,
    person: Person,
    browsing: Browsed,
    id: str,
    refusal: Exception | None = None,
    typed: Mapping[str, str] | None = None,
) -> Response:
    found = dossier(desk.workspace, id)
    now = found.standing
    with current_queue(desk, browsing.query) as (queue, _):
        namesakes, waiting = queue.namesakes(now.stored.id, _MOST_ISSUES), queue.tallies()["open"]
    with desk.workspace.database.reading() as connection:
        view = view_of(connection, now.stored.head.sha256, now.stored.metadata.evidence)
        last = undoable(connection, person.name)
    return show(
        request,
        "candidate/page.html",
        status=200 if refusal is None else 409 if isinstance(refusal, Conflict) else 400,
        browsing=browsing,
        now=now,
        line=found.line,
        view=view,
        fields=shown_fields(now, typed or {}),
        typed=typed or {},
        refusal=refusal,
        company=_company(desk, person, now.stored.id),
        namesakes=namesakes,
        waiting=waiting,
        doubts=[name for name in signals_of(now.stored) if SIGNALS[name].kind == "doubt"],
        is_as_accepted=is_as_accepted(now.publication, now.decision),
        history=deeds(now.history),
        undoable=last,
        reasons=REASONS,
        record_kinds=RECORD_KINDS,
        marked=marked,
    )
