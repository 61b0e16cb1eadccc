"""Searching the loaded catalogs by hand, where the match has left a doubt."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from catalog_match import searching
from catalog_match.marc.mnemonic import to_mnemonic
from govharvest.pipeline.catalogs import open_catalogs
from govharvest.reports.holdings import listed
from govharvest.review.access.people import Reader
from govharvest.review.answers import show
from govharvest.review.desk import AtDesk

router = APIRouter()
_MOST_FROM_EACH = 20


@router.get("/catalog")
def search(request: Request, desk: AtDesk, _: Reader, q: Annotated[str, Query(max_length=2000)] = "") -> Response:
    wanted = searching.Search(q.strip(), None, None)
    with open_catalogs(desk.workspace) as catalogs:
        found = [
            listed(entry, each) | {"mrk": to_mnemonic(entry.record)}
            for each in (catalogs if wanted.text else ())
            for entry in searching.search(each, wanted, _MOST_FROM_EACH)
        ]
        return show(request, "catalog.html", q=q, found=found, size=sum(each.size for each in catalogs))
