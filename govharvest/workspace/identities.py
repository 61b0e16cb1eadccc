"""What each listed publication is known by, read without building it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Text, cast, func, select

from govharvest.workspace import publications, reviews
from govharvest.workspace.schema import file, harvest, loose_file, publication, publication_file, review
from govharvest.workspace.streaming import streamed

_FIELDS = ("title", "subtitle", "year", "report_numbers", "series", "doi")
_ANY = review.alias()
_OF_THE_CORRECTED = review.c.publication_id.in_(
    select(_ANY.c.publication_id).where(cast(_ANY.c.corrections, Text) != "{}")
)


@dataclass(frozen=True, slots=True)
class Identity:
    id: str
    fields: dict[str, Any]  # with people's corrections
    urls: list[str]


def identities(connection: Connection) -> Iterator[Identity]:
    urls = defaultdict(list)
    files = select(*publication_file.c["publication_id", "url"]).order_by(*publication_file.primary_key)
    for id, url in streamed(connection, files):
        urls[id].append(url)
    corrections = {each.present_id: each.corrections for each in reviews.selected(connection, _OF_THE_CORRECTED)}
    described = (publication.c.metadata[name] for name in _FIELDS)
    placed = publication.c.grouping["landing_page"], publication.c.grouping["former_addresses"]
    query = select(publication.c.id, *described, *placed).where(publication.c.listed).order_by(publication.c.id)
    for id, *values, landing_page, former in streamed(connection, query):
        fields = dict(zip(_FIELDS, values, strict=True)) | corrections.get(id, {})
        yield Identity(id, fields, [*urls[id], *(former or ()), *filter(None, [landing_page])])


def loose_addresses(connection: Connection) -> list[tuple[str, str]]:
    """Paths, each with the address that its file was said to be from."""
    query = select(loose_file.c.path, loose_file.c.url).where(loose_file.c.url.is_not(None))
    return [(path, url) for path, url in connection.execute(query.order_by(loose_file.c.path))]


def state(connection: Connection) -> list[object]:
    """It changes when a publication, a correction or a loose file does, and when a harvest ends."""
    loose = connection.execute(select(loose_file).order_by(loose_file.c.path))
    ended = connection.execute(select(func.max(harvest.c.finished_at))).scalar()
    corrected = connection.execute(select(func.max(review.c.id)).where(_OF_THE_CORRECTED)).scalar()
    return [publications.latest_revision(connection), corrected, str(ended), *map(tuple, loose)]


def hosts(connection: Connection) -> set[str]:
    """Of all that was ever fetched, without "www."."""
    rest = func.substr(file.c.key, func.instr(file.c.key, "://") + 3)
    query = select(func.substr(rest, 1, func.instr(rest, "/") - 1)).distinct()
    return {each.removeprefix("www.") for each in connection.execute(query).scalars()}
