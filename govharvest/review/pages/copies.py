"""Stored files, by their hash: in the viewer, as page images, in the sandbox, and as downloads."""

import re
from contextlib import closing
from itertools import chain
from textwrap import wrap
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse, StreamingResponse

from crawler.archiving.warc import read_payload
from engine.runner import Failure
from govharvest.pipeline.names import file_name
from govharvest.pipeline.showing import Showing
from govharvest.review.access.people import Reader
from govharvest.review.answers import show
from govharvest.review.desk import AtDesk, Desk
from govharvest.review.rendering import templates
from govharvest.review.viewing.views import view_of
from govharvest.workspace.payloads import Payload, payload_of

router = APIRouter(prefix="/copies/{sha256}")
Hash = Annotated[str, Path(pattern="^[0-9a-f]{64}$")]
PageNumber = Annotated[int, Path(ge=1, le=10**7)]

_LASTING = {"Cache-Control": "private, max-age=604800, immutable"}  # the address names all that the answer depends on
_SANDBOX = {
    "Content-Security-Policy": (
        "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
        "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
    ),
    "X-DNS-Prefetch-Control": "off",
}
_LONGEST_NAME = 120


@router.get("")
def copy(
    request: Request, desk: AtDesk, _: Reader, sha256: Hash, page: Annotated[int | None, Query(ge=1)] = None
) -> Response:
    with desk.workspace.database.reading() as connection:
        return show(request, "copy.html", view=view_of(connection, sha256, start=page))


@router.get("/pages/{number}")
def page_image(
    desk: AtDesk, _: Reader, sha256: Hash, number: PageNumber, turn: Annotated[float, Query(ge=-720, le=720)] = 0
) -> Response:
    content = _stored(desk, sha256).content
    picture = desk.kept(_showing).page(content, number, round(turn, 1))
    if isinstance(picture, Failure):
        lines = wrap(f"Page {number} cannot be shown: {picture.reason}.", 48, max_lines=6)
        placeholder = templates.get_template("no_page.svg").render(lines=lines)
        return Response(placeholder, media_type="image/svg+xml", headers=_SANDBOX)
    return Response(picture, media_type="image/jpeg", headers=_LASTING)


@router.get("/pages/{number}/lines")
def text_layer(desk: AtDesk, _: Reader, sha256: Hash, number: PageNumber) -> Response:
    with desk.workspace.database.reading() as connection:
        leaves = view_of(connection, sha256, start=number).leaves
    pages = [leaf.page for leaf in leaves if leaf.page.number == number]
    return HTMLResponse(templates.get_template("text_layer.html").render(pages=pages))


@router.get("/sandboxed")
def sandboxed(desk: AtDesk, _: Reader, sha256: Hash) -> Response:
    content = _stored(desk, sha256).content
    if isinstance(inert := desk.kept(_showing).inert(content), Failure):
        return PlainTextResponse(f"This file cannot be shown: {inert.reason}.", 422, _SANDBOX)
    return HTMLResponse(inert, headers=_SANDBOX)


@router.get("/original")
def original(desk: AtDesk, _: Reader, sha256: Hash) -> Response:
    stored = _stored(desk, sha256)
    pieces = read_payload(desk.workspace.archives, stored.location)
    first = next(pieces, b"")  # a missing archive is then an error page, and not an empty file
    name = re.sub(r"[^\w.-]+", "_", file_name(stored.url))[-_LONGEST_NAME:].strip(".") or sha256
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}", "Content-Length": str(stored.size)}
    return StreamingResponse(chain([first], pieces), media_type="application/octet-stream", headers=headers | _SANDBOX)


def _stored(desk: Desk, sha256: str) -> Payload:
    with desk.workspace.database.reading() as connection:
        return payload_of(connection, sha256)


def _showing(desk: Desk) -> closing[Showing]:
    return closing(Showing(desk.workspace.archives, desk.workspace.settings.reading))
