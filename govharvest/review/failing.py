"""The one place where an error becomes a sentence and an HTTP status."""

import logging

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from govharvest.errors import BadInput, Conflict, NotFound, WorkspaceBusy, WorkspaceUnusable, WrongCall
from govharvest.pipeline.faults import translated
from govharvest.review.answers import show

_STATUSES = {NotFound: 404, Conflict: 409, WorkspaceBusy: 409, WrongCall: 400, BadInput: 422, WorkspaceUnusable: 503}
_STOCK = {404: "There is no such page.", 405: "This address does not take that method."}


def refusal(request: Request, error: Exception) -> Response:
    status, sentence = _explained(error)
    if status == 500:
        logging.getLogger(__name__).error("%s %r failed", request.method, request.url.path, exc_info=error)
    if request.url.path.startswith("/api/"):
        response: Response = JSONResponse({"error": sentence}, status)
    else:
        response = show(request, "error.html", status=status, sentence=sentence)
    response.headers.update(error.headers or {} if isinstance(error, HTTPException) else {})
    return response


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail if error.detail.endswith(".") else _STOCK.get(
            error.status_code, error.detail
        )
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 422, f"{'.'.join(map(str, first['loc'][1:])) or 'The request'} cannot be used: {first['msg']}."
    known = translated(error)
    return next((status for kind, status in _STATUSES.items() if isinstance(known, kind)), 500), str(known)
