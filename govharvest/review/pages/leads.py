"""The federal reports that documents cite, and that are in neither the catalog nor the harvest."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from govharvest.errors import WorkspaceBusy
from govharvest.reports.following import gaps
from govharvest.reports.leads import filling, words
from govharvest.reports.leads.listing import open_leads, write_csv
from govharvest.review.access.people import Reader
from govharvest.review.answers import show
from govharvest.review.desk import AtDesk
from govharvest.review.downloads import spooled
from govharvest.review.indexing import caught_up
from govharvest.workspace.holders import agency_names

router = APIRouter(prefix="/leads")
Everything = Annotated[bool, Query(alias="all")]
_PAGE = 25


@router.get("")
def leads(
    request: Request,
    desk: AtDesk,
    _: Reader,
    agency: str = "",
    everything: Everything = False,
    page: Annotated[int, Query(ge=1, le=10**7)] = 1,
) -> Response:
    behind, workspace = caught_up(desk, filling), desk.workspace
    with open_leads(workspace, agency, everything=everything) as listed:
        found = listed.page((page - 1) * _PAGE, _PAGE)
    asked = {"agency": agency, "everything": everything, "page": page, "agencies": agency_names(workspace)}
    told = {"behind": behind, "gaps": list(gaps(found["coverage"])), "cautions": list(words.cautions_on(workspace))}
    return show(request, "leads.html", status=200, found=found, words=words, **asked, **told)


@router.get("/sheet")
def sheet(desk: AtDesk, _: Reader, agency: str = "", everything: Everything = False) -> Response:
    if caught_up(desk, filling):
        raise WorkspaceBusy("The leads are still being worked out, so the sheet would lack some; try again shortly.")
    with open_leads(desk.workspace, agency, everything=everything) as listed:
        return spooled("leads.csv", partial(write_csv, listed.every_line()), desk.workspace.root)
