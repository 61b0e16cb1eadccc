"""The way from a queued address to its one capture."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlsplit

from crawler import steps
from crawler.asking.gate import Gate
from crawler.asking.robots import off_host_problem
from crawler.asking.walls import is_login_address
from crawler.finding.pdf_links import PdfLinks, is_unread_pdf, with_known_links
from crawler.model import Capture, Queued, Role, unfetched
from crawler.obstacles import FOR_THE_TIME_BEING, Obstacle
from crawler.perusing import Peruser
from crawler.plan import Plan
from crawler.recorder import Recorder
from crawler.steering.following import Follower
from crawler.steering.traps import MOST_REDIRECTS, Redirects, Traps
from crawler.urls import INDEX_PAGE, canonical, fetchable, is_web


class Visitor:
    def __init__(self, plan: Plan, gate: Gate, peruser: Peruser, pdf_links: PdfLinks, recorder: Recorder) -> None:
        self._pdf_links = pdf_links
        self._plan, self._gate, self._peruser, self._recorder = plan, gate, peruser, recorder
        self._traps, self._redirects = Traps(plan.max_depth), Redirects()
        self._follower = Follower(plan, self._traps)

    async def visit(self, queued: Queued, leave_host: Callable[[], None]) -> None:
        """It calls `leave_host` if it has more to do after its last request."""
        outcomes: dict[str, tuple[Capture, Queued]] = {}
        step: Queued | None = queued
        while step:
            capture = await self._capture(step)
            if self._plan.follows_links and step.role != Role.REQUISITE and is_unread_pdf(capture):
                leave_host()
                capture = await self._pdf_links.added_to(capture)
            capture, again = self._judge_redirect(self._respelled(capture, step), step)
            outcomes[step.key], step = (capture, step), again
        # All at once, so that no commit holds a redirect without the page that it came back to.
        for capture, source in outcomes.values():
            self._recorder.add(capture, self._follower.onward(capture, source))

    async def _capture(self, queued: Queued) -> Capture:
        url = fetchable(queued.url)
        if url is None or url.startswith("file:"):
            return unfetched(queued.url, "it is not a valid web address")
        queued = queued if url == queued.url else replace(queued, url=url)
        if queued.role == Role.STEP:
            return await self._take_step(queued)
        if queued.earlier and queued.earlier.is_unwanted:
            skipped = unfetched(url, "it was not asked for, since it is known to be out of scope", Obstacle.SKIPPED)
            return with_known_links(skipped, queued.earlier.payload)
        if problem := self._traps.problem(queued):
            return unfetched(url, problem, Obstacle.TRAP)
        capture = await self._fetch_either_spelling(queued)
        return await self._peruser.peruse(capture, queued) if capture.payload else capture

    async def _fetch_either_spelling(self, queued: Queued) -> Capture:
        """A folder and its index.html share a key, so a dead link to the one must not hide the other."""
        capture = await self._fetch(queued.url, queued)
        if capture.status == 404 and queued.role == Role.LINK and (other := _other_spelling(queued.url)):
            second = await self._fetch(other, queued)
            if second.payload or (second.redirect and second.redirect.key != second.key):
                return second
        return capture

    async def _fetch(self, url: str, source: Queued) -> Capture:
        earlier = source.earlier if self._plan.follows_links else None
        capture = await self._gate.fetch(url, hops=source.hops, is_sitemap=source.role == Role.SITEMAP, earlier=earlier)
        if capture.obstacle == Obstacle.ROBOTS and "?" in url and "?" not in canonical(url):
            # A rule against tracking parameters must not cost the page, whose key this spelling has taken.
            return await self._fetch(url.partition("?")[0], source)
        return capture

    async def _take_step(self, queued: Queued) -> Capture:
        """Its redirects are followed here, since their targets too are for the recipe to read."""
        step = steps.step_of(queued)
        for _ in range(MOST_REDIRECTS + 1):
            capture = await self._gate.fetch(step.url, body=step.body, content_type=step.content_type)
            if capture.payload:
                return steps.with_results(capture, self._recorder.read(capture.payload), step, self._plan.recipes)
            if not capture.redirect:
                return replace(capture, obstacle=Obstacle.RECIPE, problem=_of_recipe(step.recipe, capture.problem))
            step = steps.after_redirect(step, capture)
        return unfetched(queued.url, _of_recipe(step.recipe, "it redirects in a loop"), Obstacle.RECIPE)

    def _respelled(self, capture: Capture, source: Queued) -> Capture:
        respell = self._plan.spelling.link
        links, target = tuple(map(respell, capture.links)), capture.redirect and respell(capture.redirect)
        return replace(capture, key=source.key, role=source.role, links=links, redirect=target)

    def _judge_redirect(self, capture: Capture, source: Queued) -> tuple[Capture, Queued | None]:
        """The capture, with a problem if its redirect is not followed; and a new spelling of a key already met."""
        self._redirects.note(capture)
        if (target := capture.redirect) is None:
            return capture, None
        onward, bounds = self._follower.redirected(source, target), self._plan.bounds
        to_login = capture.status in FOR_THE_TIME_BEING and is_login_address(target.url)
        if to_login and not is_login_address(capture.url):
            capture = replace(capture, obstacle=Obstacle.LOGIN, remark="it redirects to a login")
        if bounds.objection(target.url, onward.hops, is_sitemap=source.role == Role.SITEMAP):
            off_path = f"it redirects to {target.url}, which is not among the allowed paths"
            problem = off_path if bounds.has_host(target.url) else off_host_problem(target.url)
            return replace(capture, problem=problem, obstacle=capture.obstacle or Obstacle.OUT_OF_BOUNDS), None
        if not self._redirects.is_circle(capture.key):
            return capture, None
        if self._redirects.has_asked(target) or source.redirects >= MOST_REDIRECTS:
            return replace(capture, problem="it redirects in a loop", obstacle=Obstacle.TRAP), None
        return capture, onward


def _of_recipe(name: str, problem: str | None) -> str:
    return f'for the recipe "{name}", {problem}'


def _other_spelling(url: str) -> str | None:
    parts = urlsplit(url)
    if parts.path.endswith("/") and is_web(url):
        return parts._replace(path=parts.path + INDEX_PAGE).geturl()
    if parts.path.endswith("/" + INDEX_PAGE):
        return parts._replace(path=parts.path.removesuffix(INDEX_PAGE)).geturl()
    return None
