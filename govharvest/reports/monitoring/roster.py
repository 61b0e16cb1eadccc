"""The agencies of a workspace: those in its settings, and then any that it only has results for."""

from collections.abc import Iterator

from crawler.bounds import spellings_of_host
from govharvest.pipeline.scheduling.terms import schedule_of
from govharvest.reports.values import Json
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace
from govharvest.workspace.intervals import parse_interval
from govharvest.workspace.settings import AgencySettings


def paired(workspace: Workspace) -> Iterator[tuple[AgencySettings, StoredAgency | None]]:
    """One that the settings lack comes with an entry that has only its name."""
    settings, all_stored = workspace.settings, workspace.agencies()
    by_name = {known.name: each for each in all_stored if (known := settings.agency(each.name))}
    by_name |= {each.name: each for each in all_stored}
    pairs = [(each, by_name.get(each.name)) for each in settings.agencies]
    yield from pairs
    taken = {stored for _, stored in pairs}
    yield from ((AgencySettings(each.name), each) for each in all_stored if each not in taken)


def roster(workspace: Workspace) -> list[Json]:
    return [_line(workspace, *pair) for pair in paired(workspace)]


def _line(workspace: Workspace, agency: AgencySettings, stored: StoredAgency | None) -> Json:
    every = schedule_of(workspace.settings.schedule, agency).every
    hosts = (host for named in (*agency.seeds, *agency.hosts) for host in sorted(spellings_of_host(named)))
    return {
        "name": agency.name,
        "aliases": list(agency.aliases),
        "seeds": list(agency.seeds),
        "hosts": list(dict.fromkeys(hosts)),
        "subdomains": agency.subdomains,
        "every": every if agency.seeds and parse_interval(every) else None,
        "configured": workspace.settings.agency(agency.name) is agency,
        "harvested": stored is not None,
    }
