"""Merging, splitting and ordering files."""

from functools import partial
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from govharvest.pipeline.grouping import regrouping
from govharvest.pipeline.run import apply_decision
from govharvest.pipeline.scoping.finding import no_path
from govharvest.reports import groups
from govharvest.reports.values import Json
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.acting import MOST_AT_ONCE, applying
from govharvest.review.api.publications import Body
from govharvest.review.desk import AtDesk, Desk
from govharvest.review.paging import Limit, Offset, paged
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.regroupings import Regrouping

router = APIRouter(tags=["Grouping"])


class Change(Body):
    action: Literal["merge", "split", "order"] = Field(description="As the `groups` command of that name.")
    given: list[str] = Field(min_length=1, max_length=MOST_AT_ONCE, description="Ids or addresses, the head first.")
    role: Literal["part", "format"] = Field("part", description="In a merge: what the others are to the first.")
    together: bool = Field(False, description="In a split: whether those that are taken out make one publication.")
    agency: str | None = Field(None, description="Needed only if several have these files.")
    note: str | None = Field(None, max_length=2000, description="Your reason.")


class Undoing(Body):
    decision: int = Field(ge=1, le=10**9, description="The number of the merge, split or order.")


@router.get("/groups")
def list_regroupings(desk: AtDesk, _: Reader, offset: Offset = 0, limit: Limit = 100) -> Json:
    """People's merges, splits and orders, as `groups decisions` lists them."""
    return paged(list(groups.decisions(desk.workspace, None)), offset, limit)


@router.post("/groups")
def regroup(desk: AtDesk, person: Cataloguer, body: Change) -> Json:
    """Gives the keys of `groups merge --json`, with `applied` and `notices`."""
    named = desk.workspace, list(map(no_path, body.given)), body.agency
    maker = regrouping.Maker(person.name, body.note)
    if body.action == "merge":
        return _applied(desk, *regrouping.merge(*named, body.role, maker))
    if body.action == "split":
        return _applied(desk, *regrouping.split(*named, body.together, maker))
    return _applied(desk, *regrouping.order(*named, maker))


@router.post("/groups/undo")
def undo(desk: AtDesk, person: Cataloguer, body: Undoing) -> Json:
    """Take a merge, split or order back. Gives what making one does."""
    return _applied(desk, *regrouping.undo(desk.workspace, body.decision, regrouping.Maker(person.name, None)))


def _applied(desk: Desk, agency: StoredAgency, decision: Regrouping) -> Json:
    told = applying(desk, "Regrouping", partial(apply_decision, desk.workspace, [agency]))
    return groups.regrouped(decision) | groups.outcome_of(desk.workspace, agency.id, decision) | told
