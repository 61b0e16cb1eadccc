"""The documentation of the API."""

from fastapi import APIRouter, Request, Response

from govharvest.review.answers import show
from govharvest.review.api_manual import Manual

router = APIRouter()


@router.get("/api")
def api_manual(request: Request) -> Response:
    return show(request, "api_manual.html", operations=list(Manual(request.app.openapi()).operations()))
