"""The overview of all agencies, of one, or of one crawl; and the report."""

import io
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import AwareDatetime, BeforeValidator

from govharvest.errors import NotFound
from govharvest.pipeline.progress import Progress
from govharvest.reports.assessment import activity
from govharvest.reports.assessment.assessing import assess
from govharvest.reports.assessment.document import FOR_TEMPLATES
from govharvest.reports.assessment.formats import FORMATS
from govharvest.reports.assessment.one_crawl import ChangeName
from govharvest.reports.assessment.words import NAMES
from govharvest.reports.crawls import all_crawls
from govharvest.review.access.people import Reader
from govharvest.review.answers import Page, in_background, show
from govharvest.review.desk import AtDesk
from govharvest.review.reckoning import reckoner
from govharvest.review.rendering import address, templates
from govharvest.workspace.folder import Workspace

router = APIRouter()
_SECONDS_TO_WAIT = 1  # after that, the page shows the earlier figures, or the progress of the first
_CHANGES_ON_A_PAGE = 50
_BLANK_IS_NONE = BeforeValidator(lambda given: given or None)  # as a form sends "all"
Agency = Annotated[str | None, _BLANK_IS_NONE]


@router.get("/")
def overview(
    request: Request,
    desk: AtDesk,
    person: Reader,
    agency: Agency = None,
    crawl: Annotated[int | None, _BLANK_IS_NONE] = None,
    change: ChangeName | None = None,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    if crawl is not None:
        owner, _ = activity.find_crawl(desk.workspace, crawl)
        # Otherwise another agency has been chosen, and the form still holds this one's crawl.
        if owner in desk.workspace.agencies(agency):
            return _one_crawl(request, desk, owner.name, crawl, change, offset)
    around = _around(desk.workspace, agency)
    reckoning = reckoner(desk).assessment(around["agency"])
    found = reckoning.within(_SECONDS_TO_WAIT)
    shown = {"found": found or reckoning.earlier, "counting": not found}
    return show(request, "overview/agencies.html", status=200 if shown["found"] else 202, **around | shown)


def _one_crawl(request: Request, desk: AtDesk, agency: str, number: int, change: str | None, offset: int) -> Response:
    reckoning = reckoner(desk).crawl(number)
    fresh = reckoning.within(_SECONDS_TO_WAIT)
    account = fresh or reckoning.earlier
    shown = {
        "crawl": number,
        "counting": not fresh,
        "report": account and account.report,
        "changes": account and account.changes_value(change, offset, _CHANGES_ON_A_PAGE),
    }
    paging = {"change": change, "offset": offset, "limit": _CHANGES_ON_A_PAGE}
    context = _around(desk.workspace, agency) | shown | paging
    return show(request, "overview/crawl.html", status=200 if account else 202, **context)


@router.get("/overview/progress")
def progress(request: Request, desk: AtDesk, person: Reader, since: AwareDatetime, agency: Agency = None) -> Response:
    lines = activity.under_way(desk.workspace, agency, since)
    return show(request, "overview/progress.html", names=NAMES, agency=agency, since=since, under_way=lines)


@router.get("/overview/both-ways")
def both_ways(request: Request, desk: AtDesk, person: Reader, agency: Agency = None) -> Response:
    """The overview with the catalogs' side, however long that takes."""
    desk.workspace.agencies(agency)

    def work(progress: Progress) -> Page:
        found = assess(desk.workspace, agency, progress)
        shown = {"found": found, "kept": reckoner(desk).reports.put(found)}
        notices = ["The comparison with the catalog is done, and the report and the workbook are ready to download."]
        return Page("overview/agencies.html", _around(desk.workspace, agency) | shown | {"notices": notices})

    return in_background(request, "Comparing the site and the catalog both ways", work, aside=True)


@router.get("/overview/assessment.{format}")
def download(
    request: Request,
    desk: AtDesk,
    person: Reader,
    format: Literal["html", "xlsx"],
    agency: Agency = None,
    kept: str = "",
) -> Response:
    found = reckoner(desk).reports.get(kept) if kept else reckoner(desk).assessment(agency).awaited()
    if found is None:
        raise NotFound("This report is no longer kept; the overview makes a new one.")
    if found["coverage"] is None:
        return both_ways(request, desk, person, agency)
    FORMATS[format].write(found, out := io.BytesIO())
    disposition = f'attachment; filename="assessment-{found["as_of"][:10]}.{format}"'
    return Response(out.getvalue(), headers={"Content-Disposition": disposition}, media_type=FORMATS[format].media_type)


@router.get("/overview/charts.css")
def chart_styles() -> Response:
    """They lie with the report, which holds them too."""
    return Response(templates.get_template("assessment/charts.css").render(), media_type="text/css")


def _around(workspace: Workspace, asked: str | None) -> dict[str, Any]:
    """What every overview has: the choices, and the crawls under way."""
    agency, since = workspace.agencies(asked)[0].name if asked else None, datetime.now(UTC)
    return FOR_TEMPLATES | {
        "agency": agency,
        "agencies": [each.name for each in workspace.agencies()],
        "crawl": None,
        "crawls": all_crawls(workspace, agency)[::-1],
        "since": since,
        "under_way": activity.under_way(workspace, agency, since),
        "link": partial(address, agency=agency),
        "counting": False,
        "kept": None,
    }
