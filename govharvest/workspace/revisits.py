"""What earlier crawls got at the addresses that a crawl is about to fetch."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row, func, select

from crawler.model import Earlier, Location, Payload, Queued, Validators
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.schema import capture, file, harvest, payload, publication, publication_file

_CRAWLS_LOOKED_BACK_ON = 6


class Revisits:
    def __init__(self, of: Harvest, *, conditional: bool = True, skips_unwanted: bool = False) -> None:
        self.harvest, self.conditional, self.skips_unwanted = of, conditional, skips_unwanted
        self._crawls: list[int] | None = None

    def added_to(self, connection: Connection, taken: list[Queued]) -> list[Queued]:
        keys = [each.key for each in taken]
        known = self._validated(connection, keys) if self.conditional and keys else {}
        known |= self._unwanted(connection, keys) if self.skips_unwanted and keys else {}
        return [replace(each, earlier=known[each.key]) if each.key in known else each for each in taken]

    def _validated(self, connection: Connection, keys: Sequence[str]) -> dict[str, Earlier]:
        if self._crawls is None:
            ours = harvest.c.agency_id == self.harvest.agency_id, ~harvest.c.added, harvest.c.id < self.harvest.id
            query = select(harvest.c.id).where(*ours).order_by(harvest.c.id.desc()).limit(_CRAWLS_LOOKED_BACK_ON)
            self._crawls = list(connection.execute(query).scalars())
        if not self._crawls:
            return {}
        copies = select(*capture.c["key", "etag", "last_modified"], payload).join(payload)
        copies = copies.where(capture.c.harvest_id.in_(self._crawls), capture.c.key.in_(keys))
        latest = {row.key: row for row in connection.execute(copies.order_by(capture.c.harvest_id))}
        rows = (row for row in latest.values() if row.etag or row.last_modified)
        return {row.key: Earlier(payload_of(row), Validators(row.etag, row.last_modified)) for row in rows}

    def _unwanted(self, connection: Connection, keys: Sequence[str]) -> dict[str, Earlier]:
        """Not pages, which may have new links; nor parts that their publication has rescued."""
        is_listed = select(publication.c.id).join(publication_file).where(publication.c.listed)
        is_listed = is_listed.where(publication_file.c.key == file.c.key)
        is_no_page = func.coalesce(file.c.assessment["format"].as_string(), "") != "html"
        query = select(file.c.key, payload).join(payload).where(file.c.agency_id == self.harvest.agency_id)
        query = query.where(file.c.key.in_(keys), file.c.outcome.in_(("out", "skipped")), ~file.c.withheld)
        rows = connection.execute(query.where(is_no_page, ~is_listed.exists()))
        return {row.key: Earlier(payload_of(row), is_unwanted=True) for row in rows}


def payload_of(row: Row[*tuple[Any, ...]]) -> Payload:
    place = Location(row.archive, row.record_start, row.record_end)
    links = None if row.links is None else tuple(row.links)
    return Payload(row.sha256, row.size, place, row.url, row.captured_at, links)
