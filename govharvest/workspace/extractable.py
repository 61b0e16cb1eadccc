"""The files whose entities a workspace keeps: those of its publications, and loose ones."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, delete, exists, func, select

from crawler.model import Location
from govharvest.workspace.schema import extraction, file, loose_file, payload, publication, publication_file
from govharvest.workspace.upserts import upsert


@dataclass(frozen=True, slots=True)
class PublishedFile:
    publication_id: str
    url: str
    sha256: str
    charset: str
    location: Location


def published(connection: Connection, agency_ids: Collection[int], ids: Collection[str] | None) -> list[PublishedFile]:
    """Of the listed publications, or of those among them that have these ids. Without their copies."""
    charset = select(func.max(file.c.charset)).where(file.c.sha256 == payload.c.sha256).scalar_subquery()
    place = payload.c["archive", "record_start", "record_end"]
    query = select(publication.c.id, publication_file.c.url, payload.c.sha256, charset, *place)
    query = query.select_from(publication.join(publication_file).join(payload))
    query = query.where(
        publication.c.listed, publication.c.agency_id.in_(agency_ids), publication_file.c.role != "copy"
    )
    if ids is not None:
        query = query.where(publication.c.id.in_(ids))
    rows = connection.execute(query.order_by(publication.c.id, publication_file.c.position))
    return [PublishedFile(id_, url, sha256, charset or "", Location(*at)) for id_, url, sha256, charset, *at in rows]


def loose_name(root: Path, path: Path) -> str:
    root, path = root.resolve(), path.resolve()
    name = path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path)
    return name.encode(errors="backslashreplace").decode()  # a name that is not in the system's encoding


def loose_paths(connection: Connection, root: Path) -> list[Path]:
    return [root / name for name in connection.execute(select(loose_file.c.path).order_by(loose_file.c.path)).scalars()]


def remember_loose(connection: Connection, name: str, sha256: str, url: str | None, agency: str | None) -> None:
    query = select(loose_file.c.sha256, loose_file.c.url, loose_file.c.agency).where(loose_file.c.path == name)
    if earlier := connection.execute(query).first():
        url, agency = url or earlier.url, agency or earlier.agency
    connection.execute(upsert(loose_file), {"path": name, "sha256": sha256, "url": url, "agency": agency})
    if earlier and earlier.sha256 != sha256:
        _drop_if_unheld(connection, earlier.sha256)


def forget_loose(connection: Connection, name: str) -> int:
    """That file, or those in that folder, with the results that nothing else holds. Returns how many."""
    folder = name.rstrip("/\\")
    within = func.substr(loose_file.c.path, 1, len(folder) + 1).in_([f"{folder}/", f"{folder}\\"])
    gone = delete(loose_file).where((loose_file.c.path == name) | within).returning(loose_file.c.sha256)
    hashes = connection.execute(gone).scalars().all()
    for sha256 in set(hashes):
        _drop_if_unheld(connection, sha256)
    return len(hashes)


def _drop_if_unheld(connection: Connection, sha256: str) -> None:
    held = exists().where(loose_file.c.sha256 == sha256) | exists().where(publication_file.c.sha256 == sha256)
    connection.execute(delete(extraction).where(extraction.c.sha256 == sha256, ~held))
