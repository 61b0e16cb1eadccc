"""The one way to a request, for a link, a recipe, a probe or a browser: past the bounds, robots.txt and known walls."""

from crawler.asking.fetching import Fetcher, Order
from crawler.asking.robots import Robots
from crawler.asking.walls import Walled
from crawler.model import Capture, Earlier, unfetched
from crawler.obstacles import Obstacle
from crawler.plan import Plan


class Gate:
    def __init__(self, plan: Plan, fetcher: Fetcher, robots: Robots) -> None:
        self._plan, self._fetcher, self._robots = plan, fetcher, robots
        self._walled = Walled()

    async def fetch(
        self,
        url: str,
        *,
        hops: int = 0,
        is_sitemap: bool = False,
        earlier: Earlier | None = None,
        body: str | None = None,
        content_type: str = "",
    ) -> Capture:
        """For an address in its fetchable form."""
        if objection := self._plan.bounds.objection(url, hops, is_sitemap=is_sitemap):
            return unfetched(url, objection, Obstacle.OUT_OF_BOUNDS)
        if refusal := await self._robots.refusal(url):
            return refusal
        if objection := self._walled.objection(url):
            return unfetched(url, objection, Obstacle.CHALLENGED)
        capture = await self._fetcher.fetch(Order(url, self._plan.max_file_bytes, earlier, body, content_type))
        self._walled.note(capture)
        return capture
