"""Spellings of one address that give the same bytes. It is chance which is stored as a redirect to the other."""

from dataclasses import replace

from sqlalchemy import Connection, select

from crawler.spelling import likeness
from govharvest.workspace.publications import Publication, PublicationFile
from govharvest.workspace.schema import capture, file


def is_twin(key: str, status: int | None, redirect_key: str | None) -> bool:
    return status == 200 and redirect_key is not None and likeness(redirect_key) == likeness(key)


class Twins:
    """An agency's addresses that gave way to another spelling when they were last tried."""

    def __init__(self, connection: Connection, agency_id: int) -> None:
        holder = file.alias()
        query = (
            select(file.c.key, capture.c.status, holder.c.key, holder.c.url)
            .join(capture, (capture.c.harvest_id == file.c.tried_in) & (capture.c.key == file.c.key))
            .join(holder, (holder.c.agency_id == file.c.agency_id) & (holder.c.key == file.c.redirect_key))
            .where(file.c.agency_id == agency_id, file.c.redirect_key.is_not(None), holder.c.sha256.is_not(None))
        )
        rows = connection.execute(query)
        self._holders = {key: (other, url) for key, status, other, url in rows if is_twin(key, status, other)}

    def file_as_spelled_now(self, earlier: PublicationFile) -> PublicationFile:
        if earlier.key not in self._holders:
            return earlier
        key, url = self._holders[earlier.key]
        return replace(earlier, key=key, url=url)

    def as_spelled_now(self, earlier: Publication) -> Publication:
        if not any(each.key in self._holders for each in earlier.files):
            return earlier
        files: dict[str, PublicationFile] = {}
        for each in map(self.file_as_spelled_now, earlier.files):
            files.setdefault(each.key, each)  # it may have had both spellings, as copies
        return replace(earlier, files=tuple(files.values()))
