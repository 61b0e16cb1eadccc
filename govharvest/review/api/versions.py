"""Families of versions, and files that were overwritten."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Path, Query, Response
from fastapi.responses import JSONResponse

from govharvest.pipeline.grouping.timelines import timeline_of
from govharvest.reports import families
from govharvest.reports.values import Json
from govharvest.review.access.people import Reader
from govharvest.review.comparisons import SECONDS_TO_WAIT, differences_of, matrix_of
from govharvest.review.desk import AtDesk
from govharvest.review.jobs import Job
from govharvest.review.paging import Limit, Offset

router = APIRouter(prefix="/versions", tags=["Versions"])
Result = TypeVar("Result")
Member = Annotated[str, Path(description="The id of any version in the family, or a former id.")]
_NOT_YET: dict[int | str, dict[str, Any]] = {202: {"description": "The files are being read. Ask again."}}


@router.get("")
def list_families(
    desk: AtDesk,
    person: Reader,
    agency: Annotated[str | None, Query(description="Only this agency's.")] = None,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """The families of versions, and the publications with a file that was overwritten. The suspicious come first."""
    return families.listed(desk.workspace, agency or None, offset=offset, limit=limit)


@router.get("/{id}")
def family(desk: AtDesk, person: Reader, id: Member) -> Json:
    """Its stored `files` in order, and the `steps` between them, by their numbers, with the integrity tests."""
    return families.family(timeline_of(desk.workspace, id))


@router.get("/{id}/matrix", responses=_NOT_YET)
def matrix(desk: AtDesk, person: Reader, id: Member) -> Response:
    """The similarity of each pair of its latest 12 files, and each file's areas and commonest terms.

    `left_out` counts the earlier files. The status is 202 until the files have been read.
    """
    return _when_done(matrix_of(desk, timeline_of(desk.workspace, id)), lambda found: found)


@router.get("/{id}/differences", responses=_NOT_YET)
def differences(
    desk: AtDesk,
    person: Reader,
    id: Member,
    earlier: Annotated[str, Query(description="The `sha256` of one of the family's files.")],
    later: Annotated[str, Query(description="That of another. They change places if they state the opposite order.")],
) -> Response:
    """The words and images that changed between two of its files. The status is 202 until they have been read."""
    return _when_done(differences_of(desk, timeline_of(desk.workspace, id), earlier, later), lambda found: found.values)


def _when_done(job: Job[Result], values: Callable[[Result], Json]) -> Response:
    if job.finished.wait(SECONDS_TO_WAIT):
        return JSONResponse(values(job.result()))
    return JSONResponse({"doing": job.doing}, 202, {"Retry-After": "1"})
