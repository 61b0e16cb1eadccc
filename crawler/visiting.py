"""The way from a queued address to its one capture."""

from dataclasses import replace
from urllib.parse import urlsplit

from crawler.fetching import Fetcher, unfetched
from crawler.model import Capture, Queued
from crawler.plan import Plan
from crawler.recorder import Recorder
from crawler.robots import Robots, off_host_problem
from crawler.traps import MOST_REDIRECTS, Redirects, follow, follow_redirect, trap_problem
from crawler.urls import INDEX_PAGE, canonical, fetchable, is_web


class Visitor:
    def __init__(self, plan: Plan, fetcher: Fetcher, recorder: Recorder) -> None:
        self._plan, self._fetcher, self._recorder = plan, fetcher, recorder
        self._robots = Robots(plan, fetcher, recorder)
        self._redirects = Redirects()

    async def visit(self, queued: Queued) -> None:
        outcomes: dict[str, tuple[Capture, Queued]] = {}
        step: Queued | None = queued
        while step:
            capture, again = self._judge_redirect(await self._capture(step), step)
            outcomes[step.key], step = (capture, step), again
        # All at once, so that no commit holds a redirect without the page that it came back to.
        for capture, source in outcomes.values():
            self._recorder.add(capture, self._found(capture, source))

    async def _capture(self, queued: Queued) -> Capture:
        url = fetchable(queued.url)
        if url is None or not is_web(url):
            capture = unfetched(queued.url, "it is not a valid web address")
        elif problem := trap_problem(replace(queued, url=url), self._plan.max_depth):
            capture = unfetched(url, problem)
        else:
            capture = await self._fetch_either_spelling(url)
        return replace(capture, key=queued.key)

    async def _fetch_either_spelling(self, url: str) -> Capture:
        """A folder and its index.html share a key, so a dead link to the one must not hide the other."""
        capture = await self._fetch(url)
        if capture.status == 404 and (other := _other_spelling(url)):
            second = await self._fetch(other)
            if second.payload or (second.redirect and second.redirect.key != second.key):
                return second
        return capture

    async def _fetch(self, url: str) -> Capture:
        if not self._plan.allows(url):
            return unfetched(url, f"{urlsplit(url).netloc} is not among the named hosts")
        objection = await self._robots.objection(url)
        if objection and "?" in url and "?" not in canonical(url):
            # A rule against tracking parameters must not cost the page, whose key this spelling has taken.
            return await self._fetch(url.partition("?")[0])
        if objection:
            return unfetched(url, objection)
        return await self._fetcher.fetch(url, self._plan.max_file_bytes)

    def _judge_redirect(self, capture: Capture, source: Queued) -> tuple[Capture, Queued | None]:
        """The capture, with a problem if its redirect is not followed; and a new spelling of a key already met."""
        self._redirects.note(capture)
        target = capture.redirect
        if target and not self._plan.allows(target.url):
            return replace(capture, problem=off_host_problem(target.url)), None
        if target is None or not self._redirects.is_circle(capture.key):
            return capture, None
        if self._redirects.has_asked(target) or source.redirects >= MOST_REDIRECTS:
            return replace(capture, problem="it redirects in a loop"), None
        return capture, follow_redirect(source, target)

    def _found(self, capture: Capture, source: Queued) -> list[Queued]:
        links = capture.links if self._plan.follows_links else ()
        found = [follow(source, link) for link in links if link != capture.redirect]
        if capture.redirect:
            found.insert(0, follow_redirect(source, capture.redirect))
        return [queued for queued in found if self._plan.allows(queued.url)]


def _other_spelling(url: str) -> str | None:
    parts = urlsplit(url)
    if parts.path.endswith("/"):
        return parts._replace(path=parts.path + INDEX_PAGE).geturl()
    if parts.path.endswith("/" + INDEX_PAGE):
        return parts._replace(path=parts.path.removesuffix(INDEX_PAGE)).geturl()
    return None
