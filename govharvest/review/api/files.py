"""The harvested files, why each came to what it did, and overruling the rules."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from govharvest.errors import WrongCall
from govharvest.pipeline.run import apply_decision
from govharvest.pipeline.scoping.finding import PUBLICATION_ID
from govharvest.reports import shelves
from govharvest.reports.values import Json
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.desk import AtDesk
from govharvest.review.overruling import HIGHEST_ID, MOST_FILES, Beside, FileId, Ruling, Search, overrule
from govharvest.workspace.outcomes import Outcome

router = APIRouter(tags=["Files"])
Agency = Annotated[str, Query(description="Only this agency's.")]
_SECONDS_TO_WAIT = 10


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
    limit: Annotated[int, Query(ge=1, le=MOST_FILES, description="How many to give.")] = 100,
) -> Json:
    """The `files` of one outcome, each with its `id` and the keys of the command `files`.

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

    The decision is saved at once. `applied` is false if the outcomes and publications have not followed it after ten
    seconds, or if `notices` says why they cannot yet.
    """
    made = overrule(desk.workspace, given.files, given.scope, given.note, person.name)
    job = desk.jobs.start("Applying a decision", partial(apply_decision, desk.workspace, made.concerned))
    if is_done := job.finished.wait(_SECONDS_TO_WAIT):
        job.result()
    return shelves.overruled(made, job.notes, is_done=is_done)


@router.get("/why")
def why(
    desk: AtDesk,
    _: Reader,
    url: Annotated[str, Query(max_length=8000, description="A whole address, or the id of a publication.")],
    agency: Agency = "",
) -> Json:
    """What became of an address. `traces` has the keys of the command `why`, for each agency that knows of it."""
    # Anything else would be looked for as a path on the server.
    if "://" not in url and not PUBLICATION_ID.fullmatch(url):
        raise WrongCall(f'"{url[:80]}" is neither a whole address, with its https://, nor the id of a publication.')
    return shelves.traced(desk.workspace, url, agency)
