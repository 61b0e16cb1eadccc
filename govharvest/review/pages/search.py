"""Searching the text and the entities of every document."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from govharvest.errors import WrongCall
from govharvest.reports.following import gaps
from govharvest.reports.search import filling, finding
from govharvest.review.access.people import Reader
from govharvest.review.answers import show
from govharvest.review.desk import AtDesk
from govharvest.review.indexing import caught_up
from govharvest.workspace.holders import agency_names

router = APIRouter()
_PAGE = 20


@router.get("/search")
def search(
    request: Request,
    desk: AtDesk,
    _: Reader,
    q: str = "",
    kind: str = "",
    agency: str = "",
    page: Annotated[int, Query(ge=1, le=10**7)] = 1,
) -> Response:
    behind, problem, workspace = caught_up(desk, filling), None, desk.workspace
    try:
        kinds = [kind] if kind else []
        found = finding.search(workspace, q.strip() or None, kinds, agency, offset=(page - 1) * _PAGE, limit=_PAGE)
    except WrongCall as error:
        found, problem = finding.search(workspace, None), str(error)
    asked = {"q": q, "kind": kind, "agency": agency, "page": page, "agencies": agency_names(workspace)}
    told = {"behind": behind, "problem": problem, "gaps": list(gaps(found["coverage"])), "pieces": finding.pieces}
    return show(request, "search.html", status=400 if problem else 200, found=found, **asked, **told)
