"""Where an address's redirects led in one harvest, and whether that shows its content to have left it."""

from sqlalchemy import Connection

from crawler.obstacles import FOR_THE_TIME_BEING, GONE
from crawler.steering.traps import MOST_REDIRECTS
from govharvest.workspace import differences
from govharvest.workspace.differences import Got
from govharvest.workspace.harvests import Harvest


def destination(connection: Connection, within: Harvest, start: Got) -> Got | None:
    """The end of its lasting redirects. None if one is temporary, or leads to what was not tried."""
    reached: Got | None = start
    for _ in range(MOST_REDIRECTS + 1):
        if reached is None or reached.redirect_key is None:
            return reached
        if reached.status in FOR_THE_TIME_BEING:
            return None
        reached = differences.got(connection, within, reached.redirect_key)
    return None


def has_left(connection: Connection, within: Harvest, start: Got) -> bool:
    """Behind a redirect that the crawl could not follow to its end, the content may well be there still."""
    if start.redirect_key and start.status == 200:  # a meta refresh, which is also how notices of maintenance are made
        return False
    end = destination(connection, within, start)
    return bool(end and (end.sha256 or end.obstacle in GONE))
