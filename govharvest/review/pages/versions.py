"""Families of versions: their list, one's timeline and matrix, and the differences between two files."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from govharvest.errors import BadInput, GovharvestError, WrongCall
from govharvest.pipeline.faults import EXPECTED, translated
from govharvest.pipeline.grouping.timelines import Timeline, timeline_of
from govharvest.reports import families
from govharvest.reports.comparisons.page import percent
from govharvest.review.access.people import Reader
from govharvest.review.answers import show
from govharvest.review.comparisons import SECONDS_TO_WAIT, differences_of, matrix_of, thumbnail
from govharvest.review.desk import AtDesk, Desk

router = APIRouter(prefix="/versions")
_PAGE = 50


@router.get("")
def versions(
    request: Request, desk: AtDesk, person: Reader, agency: str = "", page: Annotated[int, Query(ge=1, le=10**7)] = 1
) -> Response:
    found = families.listed(desk.workspace, agency or None, offset=(page - 1) * _PAGE, limit=_PAGE)
    agencies = [each.name for each in desk.workspace.agencies()]
    shown = {"families": found["items"], "total": found["total"], "offset": (page - 1) * _PAGE, "limit": _PAGE}
    return show(request, "versions/list.html", agencies=agencies, agency=agency, page=page, **shown)


@router.get("/images/{sha256}")
def image(desk: AtDesk, person: Reader, sha256: str) -> Response:
    return Response(thumbnail(desk, sha256), media_type="image/jpeg")


@router.get("/{id}")
def family(request: Request, desk: AtDesk, person: Reader, id: str) -> Response:
    timeline = timeline_of(desk.workspace, id)
    return show(request, "versions/family.html", family=families.family(timeline), **_matrix(desk, timeline))


@router.get("/{id}/differences")
def differences(request: Request, desk: AtDesk, person: Reader, id: str, earlier: str, later: str) -> Response:
    timeline = timeline_of(desk.workspace, id)
    chosen: dict[str, Any] = {"family": families.family(timeline), "earlier": earlier, "later": later}
    try:
        job = differences_of(desk, timeline, earlier, later)
        if not job.finished.wait(SECONDS_TO_WAIT):
            return show(request, "versions/differences.html", status=202, job=job, **chosen)
        return show(request, "versions/differences.html", found=job.result(), **chosen)
    except (WrongCall, BadInput) as error:
        return show(request, "versions/differences.html", status=422, problem=str(error), **chosen)


def _matrix(desk: Desk, timeline: Timeline) -> dict[str, Any]:
    """The matrix, the work on it, or why there is neither. The rest of the page never waits for it."""
    try:
        job = matrix_of(desk, timeline)
        if not job.finished.is_set():
            return {"job": job}
        matrix = job.result()
    except (GovharvestError, *EXPECTED) as error:
        return {"problem": str(translated(error))}
    pairs = {(each["one"], each["other"]): each for each in matrix["pairs"]}
    return {"matrix": matrix, "pairs": pairs, "score": percent}
