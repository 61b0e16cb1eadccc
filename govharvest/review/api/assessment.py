"""Agencies, their assessment, and their crawls."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from govharvest.reports.assessment import activity
from govharvest.reports.assessment.one_crawl import ChangeName
from govharvest.reports.crawls import all_crawls
from govharvest.reports.values import Json
from govharvest.review.access.people import Reader
from govharvest.review.desk import AtDesk
from govharvest.review.paging import Limit, Offset, paged
from govharvest.review.reckoning import reckoner

router = APIRouter(tags=["Assessment"])
Agency = Annotated[str | None, Query(description="An agency's name or alias; by default all agencies.")]
Crawl = Annotated[int, Path(description="The crawl's number.")]


@router.get("/agencies")
def agencies(desk: AtDesk, person: Reader, offset: Offset = 0, limit: Limit = 100) -> Json:
    """The agencies that have been harvested, by name, each with its funnel, its review and what it could not see."""
    return paged(reckoner(desk).assessment(None).awaited()["agencies"], offset, limit)


@router.get("/assessment")
def assessment(
    desk: AtDesk,
    person: Reader,
    agency: Agency = None,
    both_ways: Annotated[
        bool | None,
        Query(description="Whether to work out `coverage`, which can take minutes; by default only if it is quick."),
    ] = None,
) -> Json:
    """The collection assessment, as `report --json` prints it."""
    return reckoner(desk).assessment(agency or None, both_ways=both_ways).awaited()


@router.get("/crawls")
def crawls(desk: AtDesk, person: Reader, agency: Agency = None, offset: Offset = 0, limit: Limit = 100) -> Json:
    """Crawls and imports, the earliest first, as `crawls list` gives them. `activity` tells if one is running."""
    found = all_crawls(desk.workspace, agency or None)
    return {"total": len(found), "items": activity.crawl_lines(desk.workspace, found[offset : offset + limit])}


@router.get("/crawls/{number}")
def crawl(desk: AtDesk, person: Reader, number: Crawl) -> Json:
    """Where a crawl looked and found nothing, and where it could not look, as `crawls report` gives it."""
    return reckoner(desk).crawl(number).awaited().report


@router.get("/crawls/{number}/changes")
def changes(
    desk: AtDesk,
    person: Reader,
    number: Crawl,
    change: Annotated[ChangeName | None, Query(description="Only the files with this change.")] = None,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """The files that changed since the crawl before, as `changes` gives them. `from` is null for a first crawl."""
    return reckoner(desk).crawl(number).awaited().changes_value(change, offset, limit)


@router.get("/crawls/{number}/progress")
def progress(desk: AtDesk, person: Reader, number: Crawl) -> Json:
    """How far a crawl has come: addresses tried and queued, files fetched, read and assessed, and the latest."""
    return activity.progress_of(desk.workspace, number)
