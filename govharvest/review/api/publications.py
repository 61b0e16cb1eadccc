"""The queue, publications, and decisions on them."""

from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, ConfigDict, Field

from govharvest.errors import Conflict
from govharvest.pipeline.reviewing import undoing
from govharvest.pipeline.reviewing.choices import REASONS, RECORD_KINDS, STATES, Choice, Decider
from govharvest.pipeline.reviewing.recording import Act, record
from govharvest.pipeline.reviewing.serials import make_serial
from govharvest.pipeline.reviewing.typed import values_of
from govharvest.reports.dossiers import dossier
from govharvest.reports.review_values import decided, logged
from govharvest.reports.values import Json
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.acting import MOST_AT_ONCE, follow_up
from govharvest.review.browsing import Browsing
from govharvest.review.desk import AtDesk, Desk
from govharvest.review.indexing import current_queue
from govharvest.review.paging import Limit
from govharvest.workspace import reviews
from govharvest.workspace.corrections import LABELS

router = APIRouter(tags=["Publications and decisions"])


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Decision(Body):
    id: str = Field(description="Of the publication.")
    state: str | None = Field(None, description=f"One of {', '.join(STATES)}. By default it stays.")
    reason: str | None = Field(None, description=f"For a rejection, one of {', '.join(REASONS)}.")
    record_as: str | None = Field(None, description=f"One of {', '.join(RECORD_KINDS)}; empty to clear it.")
    note: str | None = Field(None, description="Your own words; empty to clear them.")
    fields: dict[str, str | int | list[str] | None] = Field({}, description=f"Corrections of {', '.join(LABELS)}.")
    version: str | None = Field(None, description="As you read it. If it has changed since, the status is 409.")

    def choice(self) -> Choice:
        return Choice(self.state, self.reason, self.record_as, self.note, values_of(self.fields), self.version)


class Decisions(Body):
    decisions: list[Decision] = Field(min_length=1, max_length=MOST_AT_ONCE, description="All are recorded, or none.")


class Serial(Decision):
    issues: list[str] = Field([], max_length=MOST_AT_ONCE, description="Ids to cover, besides the issues like it.")


class Undoing(Body):
    act: int | None = Field(None, ge=1, le=10**9, description="By default, your latest that stands.")


@router.get("/queue")
def queue(
    desk: AtDesk,
    _: Reader,
    browsing: Browsing,
    after: Annotated[str, Query(description="The `next` of the page before.")] = "",
    limit: Limit = 100,
) -> Json:
    """The `items` have the keys of `queue --json`. `total` is null if a filter leaves over 1,000; `views` has a count
    for each view; and `behind` counts the changes that are not yet indexed."""
    with current_queue(desk, browsing.query) as (found, behind):
        if after and not found.has(after):
            raise Conflict(f"{after[:80]} is not in the queue, and may have been merged; begin at the first page.")
        lines = found.lines(limit + 1, after)
        page = {"items": lines[:limit], "next": lines[limit - 1]["id"] if lines[limit:] else None}
        return {**page, "total": found.count(), "views": found.tallies(), "behind": behind}


@router.get("/publications/{id}")
def publication(desk: AtDesk, _: Reader, id: Annotated[str, Path(description="Its id, or a former one.")]) -> Json:
    """One publication, with the keys of an export's line and `version`, `listed`, `candidate`, `mrk` (its record as
    text) and `decisions` (all, the earliest first). Each of `compared` has its `mrk` too."""
    return dossier(desk.workspace, id).line


@router.get("/decisions")
def decisions(
    desk: AtDesk,
    _: Reader,
    by: Annotated[str, Query(description="Only this person's.")] = "",
    after: Annotated[int, Query(ge=0, le=10**9, description="The `next` of the page before.")] = 0,
    limit: Limit = 100,
) -> Json:
    """The latest first, with the keys of `decisions list --json`."""
    with desk.workspace.database.reading() as connection:
        found = reviews.page_of(connection, by, after, limit + 1)
    return {"items": list(map(logged, found[:limit])), "next": found[limit - 1].id if found[limit:] else None}


@router.post("/decisions")
def decide(desk: AtDesk, person: Cataloguer, body: Decisions) -> Json:
    """Accept, reject or correct publications, as one act. Gives `decisions`, with the keys of `decide --json`, and
    `notices`."""
    choices = [(each.id, each.choice()) for each in body.decisions]
    return _told(desk, record(desk.workspace, choices, Decider(person.name, "api")))


@router.post("/serials")
def serial(desk: AtDesk, person: Cataloguer, body: Serial) -> Json:
    """Make a publication the record of its serial, which covers its other issues and later ones. Gives what a
    decision does."""
    return _told(desk, make_serial(desk.workspace, [body.id, *body.issues], body.choice(), Decider(person.name, "api")))


@router.post("/decisions/undo")
def undo(desk: AtDesk, person: Cataloguer, body: Undoing) -> Json:
    """Take an act back. Gives what a decision does, or 409 if that would discard a later decision."""
    return _told(desk, undoing.undo(desk.workspace, body.act, Decider(person.name, "api")))


def _told(desk: Desk, act: Act) -> Json:
    return {"decisions": list(map(decided, act.decided)), "notices": follow_up(desk, act)}
