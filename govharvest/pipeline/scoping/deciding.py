"""Recording a person's decisions, and bringing the workspace's results into line with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from govharvest.errors import SourceFailed, WrongCall
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.run import apply_decision, equip, fetch_singly
from govharvest.pipeline.scoping.finding import Finder
from govharvest.pipeline.sources import parse_sources
from govharvest.workspace import addresses, agencies, examples, labels
from govharvest.workspace.agencies import StoredAgency, origin_of
from govharvest.workspace.examples import Specimen
from govharvest.workspace.folder import Workspace
from govharvest.workspace.labels import Label
from govharvest.workspace.settings import AgencySettings
from govharvest.workspace.shelves import place_of


@dataclass(frozen=True, slots=True)
class Recorded:
    specimen: Specimen
    is_new: bool  # false if the same decision stood already


@dataclass(frozen=True, slots=True)
class Committed:
    recorded: list[Recorded]
    concerned: list[StoredAgency]  # for `apply_decision`


def overrule(
    workspace: Workspace, given: Sequence[str], agency: str | None, label: Label, progress: Progress
) -> list[Recorded]:
    """All or none: one address that is not held refuses the call."""
    specimens = []
    with workspace.database.reading() as connection:
        finder = Finder(connection, workspace.agencies(agency), workspace.settings)
        for each in given:
            try:
                specimens += finder.specimens(each)
            except LookupError as error:
                raise WrongCall(
                    f"{each} cannot be decided on, since {error}; `why` tells more, and `add` fetches it."
                ) from None
    return decide(workspace, [(specimen, label) for specimen in specimens], progress)


def decide(workspace: Workspace, decisions: Iterable[tuple[Specimen, Label]], progress: Progress) -> list[Recorded]:
    """They are committed first, so that nothing that goes wrong afterwards can lose them."""
    made = commit(workspace, decisions)
    apply_decision(workspace, made.concerned, progress)
    return made.recorded


def commit(workspace: Workspace, decisions: Iterable[tuple[Specimen, Label]]) -> Committed:
    with workspace.database.writing() as connection:
        recorded = [_record(connection, specimen, label) for specimen, label in decisions]
        concerned = addresses.agencies_holding(connection, [each.specimen for each in recorded])
    return Committed(recorded, [agency for agency in workspace.agencies() if agency.id in concerned])


def specimens_of(workspace: Workspace, file_ids: Iterable[int]) -> list[Specimen]:
    specimens = []
    with workspace.database.reading() as connection:
        finder = Finder(connection, workspace.agencies(), workspace.settings)
        for place in (place_of(connection, each) for each in dict.fromkeys(file_ids)):
            file = addresses.find(connection, place.agency_id, place.key)
            if not (file and file.sha256 and file.rules_say):
                raise WrongCall(f"{place.key} has not been read and assessed, so nothing was recorded.")
            specimens.append(finder.specimen(file))
    return specimens


def _record(connection: Connection, specimen: Specimen, label: Label) -> Recorded:
    return Recorded(specimen, labels.add(connection, examples.enter(connection, specimen), specimen.with_label(label)))


def add(
    workspace: Workspace, given: Sequence[str], agency: str | None, label: Label, progress: Progress
) -> tuple[list[Recorded], list[str]]:
    """Fetch or import each, and decide that it is in scope. Returns too a sentence for each that could not be had."""
    absent = [each for each in given if "://" not in each and not Path(each).exists()]
    sources = parse_sources([each for each in given if each not in absent] or given)
    if others := [path for path in (*sources.archives, *sources.folders) if path in sources.archives or path.is_dir()]:
        raise WrongCall(f"{others[0]} is a folder or a web archive, which `run` takes; `add` takes single documents.")
    equipment = equip(workspace, workspace.rule_files)
    owner = _owner(workspace, agency, sources.origins)
    with workspace.database.reading() as connection:
        finder = Finder(connection, [owner], workspace.settings)
        lacking = tuple(seed for seed in sources.seeds if not any(file.rules_say for file in finder.files(seed)))
    wanted = replace(sources, seeds=lacking)
    unfetched = fetch_singly(workspace, owner, wanted, equipment, progress) if wanted else {}
    specimens, faults = [], [f"{each} could not be added: there is no such file." for each in absent]
    with workspace.database.reading() as connection:
        finder = Finder(connection, [owner], workspace.settings)
        for each in (*sources.seeds, *map(str, sources.folders)):
            try:
                specimens += finder.specimens(each)
            except LookupError as error:
                faults.append(unfetched.get(each) or f"{each} could not be added: {error}.")
    if not specimens:
        raise SourceFailed(" ".join(faults))
    return decide(workspace, [(specimen, label) for specimen in specimens], progress), faults


def _owner(workspace: Workspace, name: str | None, origins: set[str]) -> StoredAgency:
    """The one named; else the only one, or the only one whose site this is."""
    if name:
        wanted = workspace.settings.agency(name) or AgencySettings(name)
        if workspace.agencies() and not workspace.settings.agency(name):
            return workspace.agencies(name)[0]  # a slip of the keys must not make a second agency
        with workspace.database.writing() as connection:
            return agencies.enrol(connection, wanted, (), workspace.settings)
    stored = workspace.agencies()
    with workspace.database.reading() as connection:
        at_home = [
            each for each in stored if origins <= {*map(origin_of, addresses.crawled_sources(connection, each.id))}
        ]
    if len(fitting := at_home or stored) != 1:
        raise WrongCall("Say with --agency whose publication it is.")
    return fitting[0]
