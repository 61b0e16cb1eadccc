"""A look at a cluster, for `doctor`."""

import time
from contextlib import closing
from dataclasses import dataclass

from crawler.archiving.store import Archives, list_files
from crawler.model import HarvestError, Location
from govharvest.pipeline.cluster.link import Link
from govharvest.pipeline.cluster.roster import Roster
from govharvest.pipeline.examining import Equipment
from govharvest.pipeline.working import limits_of, why_out_of_reach
from govharvest.workspace.settings import Settings

_SECONDS_BETWEEN_LOOKS = 0.05


@dataclass(frozen=True, slots=True)
class ClusterState:
    workers: int  # that are not refused
    threads: int
    unexamined: int  # of those, how many were too busy to be examined in time
    faults: tuple[str, ...]  # sentences


def check_cluster(equipment: Equipment, settings: Settings, seconds: float = 20) -> ClusterState:
    """Each worker is examined as it is for a run. Raises BadInput if Dask is missing, or its settings are faulty."""
    with closing(Link(settings.cluster.scheduler)) as link:
        roster = Roster(link, equipment, limits_of(settings.reading), _sample(equipment.archives))
        deadline = time.monotonic() + seconds
        while not roster.is_settled and time.monotonic() < deadline:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            roster.update()
    fit = [member for address, member in roster.members.items() if address not in roster.refused]
    faults = [f"The worker {refusal}." for refusal in roster.refused.values()]
    if not roster.members:
        lack = roster.lack() or f"the Dask scheduler {link.address} does not answer"
        faults.append(f"T{lack[1:]}.")
    return ClusterState(len(fit), sum(each.threads for each in fit), len(fit) - len(roster.admitted), tuple(faults))


def _sample(archives: Archives) -> Location | None:
    """The first byte of a WARC file that this machine can read."""
    try:
        names = sorted(name for name in list_files(archives) if ".warc" in name and not name.startswith("."))
    except (HarvestError, OSError):
        return None
    samples = (Location(name, 0, 1) for name in names)
    return next((each for each in samples if not why_out_of_reach(archives, each)), None)
