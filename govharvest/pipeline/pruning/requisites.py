"""What the pages of publications load, found just as `package` finds it, so that their bags stay the same."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from crawler.archiving.store import Archives
from crawler.urls import canonical
from engine.runner import Workers
from govharvest.pipeline.harvesting.planning import spelling_of
from govharvest.pipeline.packaging.gathering import gather
from govharvest.workspace import publications
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.fetched import History, Way
from govharvest.workspace.folder import Workspace
from govharvest.workspace.pruning import sifting
from govharvest.workspace.pruning.scratch import Scratch
from govharvest.workspace.publications import Grouping, Publication


class _Watched(History):
    def __init__(self, connection: Connection, agency_id: int) -> None:
        super().__init__(connection, agency_id)
        self.ways: list[Way] = []

    def way(self, key: str, near: datetime) -> Way:
        self.ways.append(way := super().way(key, near))
        return way


def keep_requisites(
    workspace: Workspace, connection: Connection, agency: StoredAgency, scratch: Scratch, workers: Workers[Archives]
) -> None:
    spelling, is_in_doubt = spelling_of(workspace.settings.agency(agency.name)), False
    for publication in _with_pages(connection, agency.id):
        members = gather(publication, history := _Watched(connection, agency.id), spelling, workers).members
        held = {each.fetched.payload.sha256 for each in members}
        for way in history.ways:
            if way.end and way.end.payload.sha256 in held:  # the rest are mere links
                scratch.keep_way(way.keys, way.end.at)
        is_in_doubt |= any(each.problem for each in members)
    if is_in_doubt:  # a page that could not be read may need any of them
        scratch.keep(sifting.requisites(connection, agency.id))


def _with_pages(connection: Connection, agency_id: int) -> Iterator[Publication]:
    """Those that may have a web page among their files; and each page that was overwritten, as if it were one."""
    for each in publications.of_agency(connection, agency_id):
        if each.format == "html" or len(each.files) > 1 or each.grouping.withdrawn:
            yield each
            for step in (step for step in each.lineage.transitions if step.overwritten):
                key = next((file.key for file in each.files if file.url == step.url), canonical(step.earlier_url))
                earlier = replace(each.head, key=key, url=step.earlier_url, sha256=step.earlier_sha256)
                yield replace(each, files=(earlier,), grouping=Grouping())
