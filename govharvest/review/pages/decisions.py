"""The record of decisions, and undoing one."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from govharvest.pipeline.grouping import regrouping
from govharvest.pipeline.reviewing import undoing
from govharvest.pipeline.reviewing.choices import Decider
from govharvest.reports import groups
from govharvest.reports.review_words import deed_in
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.acting import ORIGIN, follow_up
from govharvest.review.answers import onward, show
from govharvest.review.browsing import Browsing
from govharvest.review.desk import AtDesk
from govharvest.review.pages.regrouping import regroup
from govharvest.review.rendering import address
from govharvest.workspace import reviews

router = APIRouter()
_ON_A_PAGE = 50


@router.get("/decisions")
def decisions(
    request: Request, desk: AtDesk, _: Reader, by: str = "", before: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> Response:
    with desk.workspace.database.reading() as connection:
        found = reviews.page_of(connection, by, before, _ON_A_PAGE + 1)
        rows = [(each, deed_in(connection, each)) for each in found[:_ON_A_PAGE]]
        standing = undoing.standing_among(connection, [each.act for each in found if each.act])
    older = address("/decisions", by=by, before=rows[-1][0].id) if found[_ON_A_PAGE:] else None
    regroupings = [each for each in groups.decisions(desk.workspace, None) if by in ("", each["by"])]
    regroupings = [] if before else sorted(regroupings, key=lambda each: -each["decision"])[:_ON_A_PAGE]
    return show(request, "decisions.html", rows=rows, standing=standing, by=by, older=older, regroupings=regroupings)


@router.post("/undo")
def undo(
    request: Request,
    desk: AtDesk,
    person: Cataloguer,
    browsing: Browsing,
    kind: Annotated[Literal["decision", "grouping"], Form()],
    number: Annotated[int, Form(ge=1, le=10**9)],
) -> Response:
    if kind == "grouping":
        made = regrouping.undo(desk.workspace, number, regrouping.Maker(person.name, None))
        return regroup(request, desk, browsing, *made)
    act = undoing.undo(desk.workspace, number, Decider(person.name, ORIGIN))
    ids = {each.before.stored.id for each in act.decided}
    place = f"/publications/{ids.pop()}" if len(ids) == 1 else "/queue"
    return onward(request, browsing.at(place), *follow_up(desk, act))
