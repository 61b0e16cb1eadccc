"""What every request must pass, and the headers that every answer carries."""

from urllib.parse import urlsplit

from fastapi import HTTPException, Request, Response
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from govharvest.review.access.exposure import Exposure
from govharvest.review.access.intake import limited_body
from govharvest.review.access.people import Person, acting_as
from govharvest.review.access.provenance import check_not_forwarded, check_provenance, is_change, is_for_api
from govharvest.review.access.sign_in import SIGN_IN, SIGN_OUT, SignIn
from govharvest.review.answers import onward, show
from govharvest.review.failing import refusal
from govharvest.review.rendering import address

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_STATIC_HEADERS = _HEADERS | {"Cache-Control": "no-cache"}


class Guards:
    """`admitted` is the one person behind every request, or the sign-in that tells who is."""

    def __init__(self, app: ASGIApp, admitted: Person | SignIn, exposure: Exposure) -> None:
        self._app, self._admitted, self._exposure = app, admitted, exposure

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, has_begun = Request(scope, receive), False

        async def with_headers(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun, headers = True, MutableHeaders(scope=message)
                for name, value in (_STATIC_HEADERS if _is_static(request) else _HEADERS).items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            answering = self._app if self._admits(request) else _asking_to_sign_in(request)
            await answering(scope, limited_body(request), with_headers)
        except Exception as error:
            if has_begun:
                raise
            await refusal(request, error)(scope, receive, with_headers)

    def _admits(self, request: Request) -> bool:
        """False if signing in might help. Any other refusal is raised."""
        check_provenance(request, self._exposure)
        if isinstance(self._admitted, Person):
            check_not_forwarded(request)
        if _is_static(request):
            return True
        request.state.person = self._person_of(request)
        if request.scope["path"] in (SIGN_IN, SIGN_OUT):
            return True
        if request.state.person and is_change(request):
            acting_as(request, "cataloguer")
        return request.state.person is not None

    def _person_of(self, request: Request) -> Person | None:
        return self._admitted if isinstance(self._admitted, Person) else self._admitted.person_of(request)


def _is_static(request: Request) -> bool:
    return not is_change(request) and request.scope["path"].startswith("/static/")


def _asking_to_sign_in(request: Request) -> Response:
    if is_for_api(request):
        sentence = 'Sign in, or send a token from `users token` in the header "Authorization: Bearer TOKEN".'
        raise HTTPException(401, sentence, {"WWW-Authenticate": "Bearer"})
    if not is_change(request):
        asked = b"?".join(filter(None, (request.scope["raw_path"], request.scope["query_string"])))
        return onward(request, address(SIGN_IN, next=asked.decode("latin-1")))
    # No redirect, which a script would follow and take for success.
    sentence = "That was not saved, since you are not signed in. Sign in, and do it again."
    came_from = _within_site(request.headers.get("referer", "/"))
    return show(request, "sign_in.html", status=401, sentence=sentence, name="", next=came_from)


def _within_site(url: str) -> str:
    try:
        return urlsplit(url)._replace(scheme="", netloc="").geturl()
    except ValueError:
        return "/"
