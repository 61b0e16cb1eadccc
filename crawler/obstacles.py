"""What can stand between a crawl and an address's content."""

from enum import StrEnum


class Obstacle(StrEnum):
    """The values are stored, and are keys of the crawl report."""

    DEAD = "dead"
    SOFT_404 = "soft_404"
    CATCH_ALL = "catch_all"
    ROBOTS = "robots"
    REFUSED = "refused"
    CHALLENGED = "challenged"
    LOGIN = "login"
    JAVASCRIPT = "javascript"
    FORM = "form"
    RECIPE = "recipe"
    TRAP = "trap"
    TOO_LARGE = "too_large"
    OUT_OF_BOUNDS = "out_of_bounds"
    FAILED = "failed"
    SKIPPED = "skipped"


GONE = (Obstacle.DEAD, Obstacle.SOFT_404)  # the site's own word that nothing is there
FOR_THE_TIME_BEING = (302, 303, 307)  # redirects that do not say that the content has left its address
_BY_STATUS = {
    **dict.fromkeys((404, 410), Obstacle.DEAD),
    **dict.fromkeys((401, 407), Obstacle.LOGIN),
    **dict.fromkeys((403, 429, 451), Obstacle.REFUSED),
}


def obstacle_of(status: int | None) -> Obstacle:
    """For an address that brought no content."""
    return _BY_STATUS.get(status or 0, Obstacle.FAILED)
