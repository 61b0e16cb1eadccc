"""Looking into a whole answer: for the addresses in what is no page, and for what a page only pretends to be."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Protocol

from crawler.asking import ftp
from crawler.asking.absences import Absences, says_not_found
from crawler.asking.robots import is_usual_sitemap
from crawler.asking.walls import is_login_page
from crawler.finding import listings, pages, plain_addresses
from crawler.finding.pdf_links import with_known_links
from crawler.model import Capture, Link, Payload, Queued, Role, Signs
from crawler.obstacles import Obstacle
from crawler.plan import Plan
from crawler.recorder import Recorder
from crawler.spelling import likeness
from crawler.urls import canonical, origin_of, path_of, resolve

_MOST_FORMS = 1000
_NOINDEX = "its robots tag asks that it not be indexed"


class Renders(Protocol):
    async def rendered(self, page: Capture) -> Capture: ...


class Peruser:
    def __init__(
        self, plan: Plan, recorder: Recorder, fetch: Callable[[str], Awaitable[Capture]], renderer: Renders | None
    ) -> None:
        self._plan, self._recorder = plan, recorder
        self._absences, self._renderer = Absences(fetch), renderer
        self._forms: set[str] = set()
        self._with_catch_all: set[str] = set()

    async def peruse(self, capture: Capture, source: Queued) -> Capture:
        """For a capture with a payload."""
        payload = capture.payload
        assert payload
        if source.role == Role.REQUISITE:
            return self._with_style_requisites(capture, payload)
        if not self._plan.follows_links:
            return capture
        if capture.signs.is_page and is_usual_sitemap(source):
            return _without_content(capture, "it is a web page, and no sitemap", Obstacle.SOFT_404)
        if source.role == Role.LINK and (twin := self._twin(capture, payload)):
            return replace(capture, payload=None, links=(), redirect=Link(twin, self._plan.spelling.key(twin)))
        if capture.signs.is_page:
            capture = await self._page(capture, source)
        else:
            capture = self._file(capture, payload, source)
        if capture.payload and capture.signs.robots:
            remark = _NOINDEX if "noindex" in capture.signs.robots else "its robots tag forbids following its links"
            withheld = capture.withheld or (_NOINDEX if "noindex" in capture.signs.robots else None)
            return replace(capture, obstacle=Obstacle.ROBOTS, remark=remark, withheld=withheld)
        return capture

    def _twin(self, capture: Capture, payload: Payload) -> str | None:
        """Another spelling that gave these very bytes. Following this one's links would copy a whole tree."""
        if capture.record == payload.location:
            return None
        alike, others = likeness(capture.url), self._recorder.addresses_of(payload.sha256)
        return next((url for url in others if likeness(url) == alike and canonical(url) != capture.key), None)

    async def _page(self, page: Capture, source: Queued) -> Capture:
        if source.hops:
            return replace(page, withheld="it is a page on another host, which was read only for its links")
        if self._renderer and self._is_to_be_rendered(page):
            page = await self._renderer.rendered(page)
        is_front = not source.depth or page.key == origin_of(page.key) + "/"
        if says_not_found(page):
            return _without_content(page, 'it is a "not found" page, served as if it were found', Obstacle.SOFT_404)
        if is_login_page(page) and not is_front:
            return _without_content(page, "it asks for a login", Obstacle.LOGIN)
        if page.signs.needs_script:
            remark = page.remark or "its content or its paging seems to be made by JavaScript"
            return replace(page, obstacle=Obstacle.JAVASCRIPT, remark=remark)
        if not is_front and await self._absences.is_catch_all(page):
            return self._catch_all(page)
        if self._has_new_form(page):
            return replace(page, obstacle=Obstacle.FORM, remark="it has a search form, which was not filled in")
        return page

    def _catch_all(self, page: Capture) -> Capture:
        """It may be the real home page behind a splash page, so the links of a site's first are followed."""
        links = () if origin_of(page.url) in self._with_catch_all else page.links
        self._with_catch_all.add(origin_of(page.url))
        problem = "it is the page that the site shows for any address"
        return replace(_without_content(page, problem, Obstacle.CATCH_ALL), links=links)

    def _is_to_be_rendered(self, page: Capture) -> bool:
        paths = self._plan.browser.paths if self._plan.browser else ()
        return page.signs.needs_script or any(each.matches(page.url) for each in paths)

    def _has_new_form(self, page: Capture) -> bool:
        """One page is enough for a form that stands on many."""
        new = {url.partition("?")[0] for url in page.signs.search_forms} - self._forms
        if not new or len(self._forms) >= _MOST_FORMS:
            return False
        self._forms |= new
        return bool(new - {step.url.partition("?")[0] for each in self._plan.recipes for step in each.first_steps()})

    def _file(self, capture: Capture, payload: Payload, source: Queued) -> Capture:
        start, url = capture.signs.start, capture.url
        if url.startswith("ftp:") and url.endswith("/"):
            return replace(
                capture, links=ftp.listed(url, self._recorder.read(payload)), withheld="it lists an FTP folder"
            )
        if source.role == Role.SITEMAP or listings.is_listing(start) or listings.is_packed_sitemap(start, url):
            return self._listing(capture, payload)
        if source.role == Role.SCRIPT:
            references = plain_addresses.in_script(pages.decode(self._recorder.read(payload), capture.charset)[1])
            urls = dict.fromkeys(filter(None, (resolve(source.context, each) for each in references)))
            return replace(capture, links=pages.script_links(urls))
        return with_known_links(capture, payload) if payload.links else capture

    def _listing(self, capture: Capture, payload: Payload) -> Capture:
        listing = listings.read_listing(self._recorder.content(payload), capture.url)
        capture = replace(capture, links=listing.links, title=listing.title, withheld="it is a sitemap or a feed")
        if listing.is_whole:
            return capture
        remark = f"only its start was read, as it is cut off or has over 50 MB or {listings.MOST_LINKS:,} addresses"
        return replace(capture, obstacle=Obstacle.TOO_LARGE, remark=remark)

    def _with_style_requisites(self, capture: Capture, payload: Payload) -> Capture:
        references: list[str] = []
        if capture.media_type == "text/css" or path_of(capture.url).lower().endswith(".css"):
            references = plain_addresses.in_style(pages.decode(self._recorder.read(payload), capture.charset)[1])
        urls = filter(None, (resolve(capture.url, each) for each in references))
        return replace(capture, links=(), requisites=() if capture.signs.is_page else tuple(dict.fromkeys(urls)))


def _without_content(page: Capture, problem: str, obstacle: Obstacle) -> Capture:
    return replace(page, payload=None, links=(), signs=Signs(), problem=problem, obstacle=obstacle)
