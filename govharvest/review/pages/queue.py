"""The queue, and acting on several of its lines at once."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from govharvest.errors import WrongCall
from govharvest.pipeline.grouping import regrouping
from govharvest.pipeline.reviewing.choices import REASONS, Choice, Decider
from govharvest.pipeline.reviewing.issues import serial_title
from govharvest.pipeline.reviewing.recording import record
from govharvest.pipeline.reviewing.standing import Standing, standing_of
from govharvest.reports.queue.rows import SIGNALS
from govharvest.reports.queue.searching import MOST_COUNTED
from govharvest.reports.undoable import undoable
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.acting import MOST_AT_ONCE, ORIGIN, follow_up
from govharvest.review.answers import onward, show
from govharvest.review.browsing import Browsing
from govharvest.review.desk import AtDesk
from govharvest.review.indexing import current_queue
from govharvest.review.pages.regrouping import make_serial_of, regroup

router = APIRouter()
_ON_A_PAGE = 50


@router.get("/queue")
def queue(
    request: Request, desk: AtDesk, person: Reader, browsing: Browsing, after: str = "", before: str = ""
) -> Response:
    with current_queue(desk, browsing.query) as (found, behind):
        lines = found.lines(_ON_A_PAGE, before or after, backwards=bool(before)) or found.lines(_ON_A_PAGE)
        earlier = found.lines(1, lines[0]["id"], backwards=True) if lines and (before or after) else []
        later = found.lines(1, lines[-1]["id"]) if lines else []
        count, tallies, choices = found.count(), found.tallies(), found.choices()
    with desk.workspace.database.reading() as connection:
        last = undoable(connection, person.name)
    return show(
        request,
        "queue.html",
        browsing=browsing,
        lines=lines,
        place={"after": earlier[0]["id"] if earlier else ""},
        previous=earlier and browsing.at("/queue", before=lines[0]["id"]),
        next=later and browsing.at("/queue", after=lines[-1]["id"]),
        undoable=last,
        reasons=REASONS,
        signals=SIGNALS,
        most_counted=MOST_COUNTED,
        count=count,
        tallies=tallies,
        choices=choices,
        behind=behind,
    )


@router.post("/queue")
def act_on_several(
    request: Request,
    desk: AtDesk,
    person: Cataloguer,
    browsing: Browsing,
    action: Annotated[str, Form()],
    ticked: Annotated[list[str], Form(default_factory=list, max_length=MOST_AT_ONCE)],
    reason: Annotated[str, Form()] = "",
    after: str = "",
) -> Response:
    """Each of `ticked` is an id, a space and the version that was shown."""
    back, versions = browsing.at("/queue", after=after), dict(each.partition(" ")[::2] for each in ticked)
    if not versions:
        return onward(request, back, "Nothing was ticked, so nothing was done.")
    if action in ("merge", "serial"):
        with desk.workspace.database.reading() as connection:
            chosen = [standing_of(connection, each) for each in versions]
        for each, version in zip(chosen, versions.values(), strict=True):
            each.check_version(version)
        ids = [each.stored.id for each in sorted(chosen, key=_as_a_part if action == "merge" else _as_an_issue)]
        if action == "serial":
            _check_are_issues(chosen)
            return make_serial_of(request, desk, person, browsing, ids, None)
        made = regrouping.merge(desk.workspace, ids, None, "part", regrouping.Maker(person.name, None))
        return regroup(request, desk, browsing, *made)
    if action == "rejected" and not reason:
        raise WrongCall("Choose a reason for the rejection.")
    why = reason if action == "rejected" else None
    choices = [(id, Choice(action, why, version=version)) for id, version in versions.items()]
    return onward(request, back, *follow_up(desk, record(desk.workspace, choices, Decider(person.name, ORIGIN))))


def _check_are_issues(chosen: Sequence[Standing]) -> None:
    """Each title would cover all that is like it, now and later."""
    is_serial = any(each.decision and each.decision.run for each in chosen)
    if not is_serial and len({serial_title(each.stored) for each in chosen}) > 1:
        raise WrongCall(
            "These have different titles, so nothing was done. If they are one serial, make it from the issues of one "
            "title, and then tick its record together with the others."
        )


def _as_a_part(each: Standing) -> tuple[bool, bool, int, int]:
    """The first is the head, and keeps its corrections. A whole comes before what reads as a chapter."""
    corrections = each.decision.corrections if each.decision else {}
    return each.state == "rejected", each.stored.is_fragment, -len(each.stored.files), -len(corrections)


def _as_an_issue(each: Standing) -> tuple[bool, str]:
    """A serial's record is there already, or else it is described from its earliest issue."""
    return not (each.decision and each.decision.run), each.publication.metadata.issued or "9999"
