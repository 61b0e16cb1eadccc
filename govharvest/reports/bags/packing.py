"""Choosing publications, and making a bag of each."""

import errno
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from crawler.archiving.store import Archives
from engine.runner import Workers
from govharvest.errors import DamageFound, GovharvestError, WrongCall
from govharvest.pipeline.harvesting.planning import spelling_of
from govharvest.pipeline.packaging.contents import REQUISITE
from govharvest.pipeline.packaging.gathering import gather
from govharvest.pipeline.scoping.tracing import trace
from govharvest.pipeline.working import start_workers
from govharvest.reports.bags.filling import fill
from govharvest.reports.bags.placing import InTheWay, holds_bag, staged
from govharvest.reports.entries import Entry, Selection
from govharvest.reports.export import Item
from govharvest.reports.orders import Order, ordered
from govharvest.reports.values import Json
from govharvest.workspace.fetched import History
from govharvest.workspace.folder import Workspace
from govharvest.workspace.publications import Publication, owner_of
from govharvest.workspace.reviews import Review
from govharvest.workspace.storage import check_in_place

WRITTEN, REPLACED, KEPT, DAMAGED, IN_THE_WAY = "written", "replaced", "kept", "damaged", "in the way"


@dataclass(frozen=True, slots=True)
class Named(Selection):
    """Whatever their verdicts and reviews."""

    everything: bool = True
    ids: Collection[str] = ()

    def may_hold(self, publication: Publication, review: Review | None) -> bool:
        return publication.id in self.ids


@dataclass(frozen=True, slots=True)
class Destination:
    folder: Path
    as_zip: bool = False
    replaces: bool = False

    def of(self, publication: Publication) -> Path:
        return self.folder / (publication.id + ".zip" * self.as_zip)


def named(workspace: Workspace, given: Sequence[str], agency: str | None) -> Named:
    """By ids, former ids or addresses. One that is unknown is refused before any bag is made."""
    found: dict[str, list[Publication]] = {}
    for name, way in trace(workspace, map(str.strip, given), agency):
        found.setdefault(name, []).extend([way.publication] if way.publication else [])
    for name, publications in found.items():
        if not any(each.listed for each in publications):
            state = "no longer listed" if publications else "no publication of this workspace"
            raise WrongCall(f"{name} is {state}, so nothing was packaged; ask `why`.")
    return Named(ids={each.id for publications in found.values() for each in publications})


def pack(workspace: Workspace, order: Order, destination: Destination) -> Iterator[Json]:
    """A line for each publication. One that cannot be had does not stop the others."""
    check_in_place(workspace.archives, workspace.settings.storage, workspace.database)
    with ordered(workspace, order) as found, start_workers(workspace.archives, workspace.settings.reading) as workers:
        for entry, item in found:
            publication = entry.publication
            line: Json = {"id": publication.id, "title": publication.metadata.title}
            line |= {"bag": str(destination.of(publication)), "result": None, "error": None, "bytes": None}
            line |= {"files": None, "requisites": None, "incomplete": [], "missing_requisites": []}
            try:
                line |= _pack(workspace, entry, item, destination, workers)
            except (DamageFound, InTheWay) as error:
                line |= {"result": IN_THE_WAY if isinstance(error, InTheWay) else DAMAGED, "error": str(error)}
            except OSError as error:
                is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
                cause = "its disk is full; make room, and run it again" if is_full else error.strerror or error
                raise GovharvestError(f"{line['bag']} cannot be written: {cause}.") from error
            yield line


def _pack(workspace: Workspace, entry: Entry, item: Item, destination: Destination, workers: Workers[Archives]) -> Json:
    publication = entry.publication
    place = destination.of(publication)
    exists = holds_bag(place, publication.id, to_replace=destination.replaces)
    if exists and not destination.replaces:
        return {"result": KEPT}
    spelling = spelling_of(workspace.settings.agency(entry.agency) if entry.agency else None)
    with workspace.database.reading() as connection:
        contents = gather(publication, History(connection, owner_of(connection, publication.id)), spelling, workers)
    destination.folder.mkdir(parents=True, exist_ok=True)
    with staged(place, replaces=exists) as folder:
        described, size = fill(folder, workspace, entry, item.record(), contents, workers)
    requisites = sum(each["role"] == REQUISITE for each in described["files"])
    return {
        "result": REPLACED if exists else WRITTEN,
        "bytes": size,
        "files": len(described["files"]) - requisites,
        "requisites": requisites,
        **{key: described[key] for key in ("incomplete", "missing_requisites")},
    }
