"""Merging, splitting and ordering files."""

from functools import partial
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field

from govharvest.pipeline.grouping import regrouping
from govharvest.reports.groups import regrouped
from govharvest.reports.values import Json
from govharvest.review.access.people import Cataloguer
from govharvest.review.acting import MOST_AT_ONCE, apply_regrouping
from govharvest.review.api.publications import Body
from govharvest.review.desk import AtDesk, Desk
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.regroupings import Regrouping

router = APIRouter(tags=["Grouping"])
_SECONDS_TO_WAIT = 30


class Change(Body):
    action: Literal["merge", "split", "order"] = Field(description="As the `groups` command of that name.")
    given: list[str] = Field(min_length=1, max_length=MOST_AT_ONCE, description="Ids or addresses, the head first.")
    role: Literal["part", "format"] = Field("part", description="In a merge: what the others are to the first.")
    together: bool = Field(False, description="In a split: whether those that are taken out make one publication.")
    agency: str | None = Field(None, description="Needed only if several have these files.")
    note: str | None = Field(None, max_length=2000, description="Your reason.")


class Undoing(Body):
    decision: int = Field(ge=1, lt=2**62, description="The number of the merge, split or order.")


@router.post("/groups")
def regroup(response: Response, desk: AtDesk, person: Cataloguer, body: Change) -> Json:
    """Gives the keys of `groups merge --json`, and `notices`. If it is recorded and still being applied after 30
    seconds, the status is 202, and `publications` and `unlisted` are left out."""
    named, maker = (desk.workspace, body.given, body.agency), regrouping.Maker(person.name, body.note)
    if body.action == "merge":
        return _applied(response, desk, *regrouping.merge(*named, body.role, maker))
    if body.action == "split":
        return _applied(response, desk, *regrouping.split(*named, body.together, maker))
    return _applied(response, desk, *regrouping.order(*named, maker))


@router.post("/groups/undo")
def undo(response: Response, desk: AtDesk, person: Cataloguer, body: Undoing) -> Json:
    """Take a merge, split or order back. Gives what making one does."""
    return _applied(
        response, desk, *regrouping.undo(desk.workspace, body.decision, regrouping.Maker(person.name, None))
    )


def _applied(response: Response, desk: Desk, agency: StoredAgency, decision: Regrouping) -> Json:
    job = desk.jobs.start("Regrouping", partial(apply_regrouping, desk, agency, decision))
    if job.finished.wait(_SECONDS_TO_WAIT):
        return job.result() | {"notices": job.notes}
    response.status_code = 202
    return regrouped(decision) | {"notices": job.notes}
