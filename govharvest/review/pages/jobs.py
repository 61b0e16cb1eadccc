"""The progress of work in the background, and then its result."""

from fastapi import APIRouter, Request, Response

from govharvest.errors import NotFound
from govharvest.review.answers import Onward, Page, onward, show
from govharvest.review.desk import AtDesk

router = APIRouter()
_SECONDS_TO_WAIT = 2  # most work on a small workspace is done by then, and needs no page of progress


@router.get("/jobs/{key}")
def job(request: Request, desk: AtDesk, key: str) -> Response:
    if (found := desk.jobs.find(key)) is None:
        raise NotFound("This result is no longer kept. Whatever was saved is still saved.")
    if not found.finished.wait(_SECONDS_TO_WAIT):
        return show(request, "job.html", status=202, job=found)
    match found.result():
        case Page(template, context, status):
            return show(request, template, status=status, **{"notices": found.notes, **context})
        case Onward(address, notices):
            return onward(request, address, *notices, *found.notes)
    return onward(request, "/", *found.notes)
