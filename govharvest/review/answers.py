"""What a page's route answers with: a page, a way onward with a notice, or work that ends in one of those."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import URL

from govharvest.pipeline.progress import Progress
from govharvest.review.desk import desk_of
from govharvest.review.rendering import templates


@dataclass(frozen=True, slots=True)
class Page:
    template: str
    context: Mapping[str, Any] = field(default_factory=dict)
    status: int = 200


@dataclass(frozen=True, slots=True)
class Onward:
    address: str  # on this server
    notices: Sequence[str] = ()


def show(request: Request, template: str, *, status: int = 200, **context: Any) -> Response:
    notices = desk_of(request).notices.get(request.query_params.get("notice", "")) or ()
    around = {"request": request, "person": getattr(request.state, "person", None), "notices": notices}
    return HTMLResponse(templates.get_template(template).render(around | context), status)


def show_page(request: Request, page: Page) -> Response:
    return show(request, page.template, status=page.status, **page.context)


def onward(request: Request, address: str, *notices: str) -> Response:
    """A notice stays on the server, so that no link can put words on a page."""
    target = URL(own_address(address)).remove_query_params("notice")
    if notices:
        target = target.include_query_params(notice=desk_of(request).notices.put(notices))
    return RedirectResponse(str(target), 303)


def own_address(given: str, otherwise: str = "/") -> str:
    """An address from a form or a link may lead to another site."""
    is_own = given.startswith("/") and not given.startswith("//") and "\\" not in given and given.isprintable()
    return given if is_own else otherwise


def in_background(
    request: Request, title: str, work: Callable[[Progress], Page | Onward], *, aside: bool = False
) -> Response:
    """The browser is shown its progress, and then its result."""
    return onward(request, f"/jobs/{desk_of(request).jobs.start(title, work, aside=aside).key}")
