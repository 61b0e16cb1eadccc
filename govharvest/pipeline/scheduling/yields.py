"""What a complete crawl has yielded, and whether that is far less than before."""

from collections.abc import Iterator, Sequence
from statistics import median_low

from sqlalchemy import Connection, func, select

from crawler.model import Ending, Role
from govharvest.workspace import scheduled_runs
from govharvest.workspace.scheduled_runs import Task
from govharvest.workspace.schema import capture, harvest
from govharvest.workspace.settings import AgencySettings

Yield = dict[str, int]  # of "files" and "publications"
_CRAWLS_COMPARED = 5
_LEAST_LOSS = 3  # a site of two reports may withdraw one


def files_of(connection: Connection, harvest_id: int) -> int:
    had = capture.c.harvest_id == harvest_id, capture.c.role == Role.LINK, capture.c.sha256.is_not(None)
    return connection.execute(select(func.count()).where(*had)).scalar_one()


def earlier_yields(connection: Connection, agency: AgencySettings, harvest_id: int) -> list[Yield]:
    """Of its scheduled crawls; or else of the last that was run by hand from the same seeds."""
    runs = scheduled_runs.completed(connection, Task.CRAWL, (agency.name, *agency.aliases))
    if found := [run.details["yield"] for run in runs if "yield" in run.details]:
        return found[-_CRAWLS_COMPARED:]
    this = connection.execute(select(harvest).where(harvest.c.id == harvest_id)).one()
    before = harvest.c.agency_id == this.agency_id, harvest.c.id < harvest_id, harvest.c.ending == Ending.COMPLETE
    rows = connection.execute(select(harvest.c.id, harvest.c.sources).where(*before).order_by(harvest.c.id))
    alike = [row.id for row in rows if row.sources == this.sources]
    return [{"files": files_of(connection, each)} for each in alike[-1:]]


def falls(now: Yield, earlier: Sequence[Yield], percent: float) -> Iterator[str]:
    """Against the median, so that one crawl that met a trap or an outage does not set the measure."""
    for what, count in now.items():
        usual = median_low([each[what] for each in earlier if what in each] or [0])
        if percent and usual - count >= max(_LEAST_LOSS, usual * percent / 100):
            yield (
                f"The number of {what} fell from {usual:,} to {count:,}; the site may have moved, been rebuilt or "
                "shut the crawler out. `crawls report` tells what stood in the way."
            )
