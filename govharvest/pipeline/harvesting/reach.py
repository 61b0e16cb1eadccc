"""How far a crawl's settings let it go, and taking up what earlier sittings left out once they change."""

from collections.abc import Iterator
from datetime import UTC, datetime

from crawler.bounds import Bounds, Pattern
from crawler.model import Capture, Queued
from crawler.obstacles import Obstacle
from crawler.plan import Plan
from crawler.steering.following import Follower
from crawler.steering.traps import Traps
from govharvest.workspace import followed, harvests
from govharvest.workspace.database import Database
from govharvest.workspace.frontier import Frontier
from govharvest.workspace.harvests import Harvest, Reach


def reach_of(plan: Plan) -> Reach:
    bounds = plan.bounds
    return Reach(
        hosts=list(bounds.hosts),
        subdomains=bounds.subdomains,
        paths=[each.text for each in bounds.paths],
        exclude=[each.text for each in bounds.exclude],
        document_hops=bounds.document_hops,
        javascript=plan.browser is not None,
        recipes=[each.name for each in plan.recipes],
    )


def bounds_within(reach: Reach, seeds: tuple[str, ...]) -> Bounds:
    paths, exclude = (tuple(map(Pattern.parse, each)) for each in (reach["paths"], reach["exclude"]))
    return Bounds(seeds, tuple(reach["hosts"]), reach["subdomains"], paths, exclude, reach["document_hops"])


def adopt(database: Database, harvest: Harvest, plan: Plan) -> None:
    """The new reach is stored last, so that after a kill this is done again."""
    with database.reading() as connection:
        before, now = harvests.reach(connection, harvest), reach_of(plan)
    if before == now:
        return
    if before:
        lifted = [Obstacle.JAVASCRIPT] if now["javascript"] and not before["javascript"] else []
        lifted += [Obstacle.FORM] if set(now["recipes"]) - set(before["recipes"]) else []
        if bounds_within(before, plan.bounds.seeds) != plan.bounds:
            lifted.append(Obstacle.OUT_OF_BOUNDS)
            for found in _onward_again(database, harvest, plan):
                with database.writing() as connection:
                    Frontier(harvest.id).add(connection, found)
        with database.writing() as connection:
            harvests.queue_hindered_again(connection, harvest, lifted)
    with database.writing() as connection:
        harvests.note_reach(connection, harvest, now)


def _onward_again(database: Database, harvest: Harvest, plan: Plan) -> Iterator[list[Queued]]:
    """From the stored links, so that no page is fetched twice. The frontier passes over the keys that it has."""
    follower, after, now = Follower(plan, Traps(plan.max_depth)), "", datetime.now(UTC)
    while True:
        with database.reading() as connection:
            if not (pages := followed.pages_after(connection, harvest, after)):
                return
        captures = ((Capture(source.url, source.key, now, links=links), source) for source, links in pages)
        yield [each for capture, source in captures for each in follower.onward(capture, source)]
        after = pages[-1][0].key


def shuts_out_the_site(database: Database, harvest: Harvest, bounds: Bounds) -> bool:
    """Whether `paths` and `exclude` bar every link that the start pages have within the site."""
    with database.reading() as connection:
        urls = followed.links_if_stuck_at_the_start(connection, harvest) if bounds.paths or bounds.exclude else []
    return any(bounds.has_host(url) and not bounds.allows(url) for url in urls)
