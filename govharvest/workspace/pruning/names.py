"""The bodies that something other than a capture names."""

import re
from collections.abc import Collection, Iterator

from sqlalchemy import ColumnElement, Connection, Text, cast, select, union_all

from govharvest.workspace import schema
from govharvest.workspace.schema import capture, example, example_mark, file, label, publication, publication_file

ROWS_AT_A_TIME = 500
_HASH = re.compile(r"\b[0-9a-f]{64}\b")
_PLAIN = (file.c.sha256, publication_file.c.sha256, example.c.sha256, label.c.sha256)
# Searched as text, so that a field that is added to one of them later is not overlooked.
_WITHIN = (
    *publication.c["grouping", "lineage", "verdict"],
    *schema.review.c["seen", "confirmed"],
    *schema.regrouping.c["sets", "followed"],
    schema.batch_entry.c.seen,
    schema.audit.c.sample,
    example_mark.c.mark,
)


def named_bodies(connection: Connection, agency_id: int | None = None) -> Iterator[str]:
    """With repeats, and with hashes of other things. For an agency, only what its own runs may have added."""
    for column in (*_PLAIN, *_WITHIN):
        query = select(cast(column, Text)).where(column.is_not(None))
        if agency_id is not None:
            if (is_its_own := _of_agency(column.table.name, agency_id)) is None:
                continue
            query = query.where(is_its_own)
        for text in connection.execute(query.execution_options(yield_per=ROWS_AT_A_TIME)).scalars():
            yield from _HASH.findall(text)


def any_is_held(connection: Connection, hashes: Collection[str]) -> bool:
    """By what a run of another agency, or a person, can come to name at any moment."""
    holders = (select(column).where(column.in_(hashes)) for column in (capture.c.sha256, *_PLAIN))
    return connection.execute(union_all(*holders).limit(1)).first() is not None


def _of_agency(table: str, agency_id: int) -> ColumnElement[bool] | None:
    is_its_publication = publication.c.agency_id == agency_id
    return {
        file.name: file.c.agency_id == agency_id,
        publication.name: is_its_publication,
        publication_file.name: publication_file.c.publication_id.in_(
            select(publication.c.id).where(is_its_publication)
        ),
    }.get(table)
