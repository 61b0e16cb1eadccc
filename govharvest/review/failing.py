"""The one place where an error becomes a sentence and an HTTP status."""

import logging

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from govharvest.errors import BadInput, Conflict, NotFound, Stopped, WorkspaceBusy, WorkspaceUnusable, WrongCall
from govharvest.pipeline.faults import translated
from govharvest.review.access.intake import TOO_LARGE_A_NUMBER
from govharvest.review.access.provenance import is_for_api
from govharvest.review.answers import show

_STATUSES = {
    NotFound: 404,
    Conflict: 409,
    WorkspaceBusy: 409,
    Stopped: 409,
    WrongCall: 400,
    BadInput: 422,
    WorkspaceUnusable: 503,
}
_STOCK = {404: "There is no such page.", 405: "This address does not take that method."}
_FOR_STRANGERS = "The server has a fault, which its log explains."


def refusal(request: Request, error: Exception) -> Response:
    status, sentence = _explained(error)
    is_for_stranger = status >= 500 and not getattr(request.state, "person", None)
    if status == 500 or is_for_stranger:
        logging.getLogger(__name__).error("%s %r failed", request.method, request.scope["path"], exc_info=error)
    sentence = _FOR_STRANGERS if is_for_stranger else sentence.encode(errors="backslashreplace").decode()
    if is_for_api(request):
        response: Response = JSONResponse({"error": sentence}, status)
    else:
        response = show(request, "error.html", status=status, sentence=sentence)
    response.headers.update(error.headers or {} if isinstance(error, HTTPException) else {})
    return response


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
        return status, detail if detail.endswith(".") else _STOCK.get(status, f"{detail}.")
    if isinstance(error, RequestValidationError):
        return 422, _invalid(error)
    if isinstance(error, OverflowError):  # as from SQLite, whose integers have 64 bits
        return 422, TOO_LARGE_A_NUMBER
    if isinstance(error, ClientDisconnect):
        return 400, "The request was broken off."
    known = translated(error)
    return next((status for kind, status in _STATUSES.items() if isinstance(known, kind)), 500), str(known)


def _invalid(error: RequestValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return f"The body is not JSON, from character {first['loc'][-1]} on."
    return f"{'.'.join(map(str, first['loc'][1:])) or 'The request'} cannot be used: {first['msg'].rstrip('.')}."
