"""The harvested files, why each came to what it did, and overruling the rules."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from govharvest.pipeline.run import apply_decision
from govharvest.pipeline.scoping.finding import no_path
from govharvest.reports import shelves
from govharvest.reports.values import Json
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.acting import applying
from govharvest.review.desk import AtDesk
from govharvest.review.overruling import HIGHEST_ID, MOST_FILES, Beside, FileId, Ruling, Search, overrule
from govharvest.review.paging import Limit
from govharvest.workspace.outcomes import Outcome

router = APIRouter(tags=["Files"])
Agency = Annotated[str, Query(description="Only this agency's.")]


class Overruling(BaseModel, extra="forbid"):
    files: list[Annotated[int, Field(ge=1, le=HIGHEST_ID)]] = Field(description=f"Up to {MOST_FILES} ids of files.")
    scope: Ruling = Field(description="`rules` takes a decision back.")
    note: str = Field(default="", description="Your reason.")


@router.get("/files")
def list_files(
    desk: AtDesk,
    _: Reader,
    outcome: Annotated[Outcome, Query(description="What became of them.")] = Outcome.SPECIAL,
    agency: Agency = "",
    q: Search = "",
    after: Beside = None,
    before: Beside = None,
    limit: Limit = 100,
) -> Json:
    """The files of one outcome, each with its `id` and the keys of the command `files`.

    Give `next` as `after` for the next page, and `previous` as `before`.
    """
    return shelves.page_of(desk.workspace, shelves.shelf_of(desk.workspace, outcome, agency, q), limit, after, before)


@router.get("/files/{file_id}")
def one_file(desk: AtDesk, _: Reader, file_id: FileId) -> Json:
    """A file as it is listed, with what `why` says of it."""
    return shelves.one_file(desk.workspace, file_id)[1]


@router.post("/files/overrule")
def overrule_files(desk: AtDesk, person: Cataloguer, given: Overruling) -> Json:
    """Decide the scope of files, all or none. That outranks the rules, and joins the regression set.

    Gives `files`, `applied` and `notices`.
    """
    made = overrule(desk.workspace, given.files, given.scope, given.note, person.name)
    work = partial(apply_decision, desk.workspace, made.concerned)
    return shelves.overruled(made) | applying(desk, "Applying a decision", work)


@router.get("/why")
def why(
    desk: AtDesk,
    _: Reader,
    url: Annotated[str, Query(max_length=8000, description="A whole address, or the id of a publication.")],
    agency: Agency = "",
) -> Json:
    """What became of an address. `traces` has the keys of the command `why`, for each agency that knows of it."""
    return shelves.traced(desk.workspace, no_path(url), agency)
