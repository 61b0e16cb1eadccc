"""Where a request comes from. Any page that a user has open can send requests to this server."""

from fastapi import HTTPException, Request

from govharvest.review.access.exposure import Exposure, Origin, origin_of

_FORWARDING = ("forwarded", "x-forwarded-", "x-real-ip", "via")


def is_change(request: Request) -> bool:
    return request.method not in ("GET", "HEAD")


def is_for_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def check_provenance(request: Request, exposure: Exposure) -> None:
    own = exposure.origins(_asked_origin(request, exposure))
    origin, site = request.headers.get("origin"), request.headers.get("sec-fetch-site")
    is_foreign = site not in (None, "none", "same-origin") or (origin is not None and origin_of(origin) not in own)
    if is_foreign and not _is_followed_link(request):
        raise HTTPException(403, "This request came from another site, so it was refused.")
    if is_change(request) and not (origin or site == "same-origin" or _is_from_program(request)):
        raise HTTPException(
            403, "A change must come from these pages, or go to /api/ with the Content-Type application/json."
        )


def check_not_forwarded(request: Request) -> None:
    """A proxy would make all who can reach it admins of a server with no sign-in."""
    if any(name.startswith(_FORWARDING) for name in request.headers):
        raise HTTPException(403, "This request came through a proxy; start the server with --public-url or --sign-in.")


def _asked_origin(request: Request, exposure: Exposure) -> Origin:
    """Another site can point a name of its own at this address, and would then be of the same origin."""
    asked = origin_of(f"{request.scope['scheme']}://{request.headers.get('host', '')}")
    if not (asked and exposure.answers_to(asked.name)):
        raise HTTPException(400, "This server does not answer to that name; `serve --name` adds one.")
    return asked


def _is_followed_link(request: Request) -> bool:
    how = request.headers.get("sec-fetch-mode"), request.headers.get("sec-fetch-dest", "document")
    return not is_change(request) and how == ("navigate", "document")


def _is_from_program(request: Request) -> bool:
    """No form can send this type, and another site's script must first ask leave, which is never given."""
    is_json = media_type(request) == "application/json"
    return is_json and is_for_api(request) and "sec-fetch-site" not in request.headers
