"""What a request may carry: no more than the limit, and nothing that could not be stored."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress

from fastapi import HTTPException, Request
from starlette.types import Message, Receive

from govharvest.review.access.provenance import media_type

TOO_LARGE_A_NUMBER = "A number in the request is too large."
_MEGABYTES = 1
_MEGABYTES_OF_UPLOADS = {"/decisions/sheet": 50}
_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
_NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]")


def limited_body(request: Request) -> Receive:
    """A body that states its length is refused unread, and any other as soon as it passes the limit."""
    megabytes, received = _MEGABYTES_OF_UPLOADS.get(request.scope["path"], _MEGABYTES), 0

    def check(size: int) -> None:
        if size > megabytes * 2**20:
            raise HTTPException(413, f"What was sent is over {megabytes} MB, which is the limit here.")

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    check(int(request.headers.get("content-length", 0)))
    return receive


async def check_values(request: Request) -> None:
    """Every route depends on this. A body is parsed once, for this and for the route."""
    given = [request.scope["path"], request.query_params.multi_items(), await _parsed_body(request)]
    for value in _leaves(given):
        if isinstance(value, str) and _NOT_TEXT.search(value):
            raise HTTPException(422, "The request holds a NUL or half of a surrogate pair, which is not text.")
        if isinstance(value, int) and not -(2**63) <= value < 2**63:
            raise HTTPException(422, TOO_LARGE_A_NUMBER)
        if isinstance(value, float) and not math.isfinite(value):
            raise HTTPException(422, "A number in the request is not finite.")


async def _parsed_body(request: Request) -> object:
    kind = media_type(request)
    if kind in _FORMS:
        fields = (await request.form()).multi_items()
        return [(name, value if isinstance(value, str) else value.filename) for name, value in fields]
    if kind.endswith(("/json", "+json")):
        with suppress(ValueError, RecursionError):  # a route that takes a body has refused it by now
            return await request.json()
    return None


def _leaves(value: object) -> Iterator[object]:
    waiting = [value]
    while waiting:
        match waiting.pop():
            case dict() as mapping:
                waiting.extend(mapping.items())
            case list() | tuple() as several:
                waiting.extend(several)
            case leaf:
                yield leaf
