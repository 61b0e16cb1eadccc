"""The stored documents that are in scope, each with what its description says of itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from govharvest.workspace import readings
from govharvest.workspace.database import Database
from govharvest.workspace.outcomes import Outcome
from govharvest.workspace.schema import file
from govharvest.workspace.streaming import streamed


@dataclass(frozen=True, slots=True)
class Described:
    url: str
    packed: bytes
    trusted: bool
    template: str | None


def described_files(database: Database, agency_ids: Sequence[int], *, trusted_too: bool) -> Iterator[Described]:
    """Of several copies only one comes. Documents are fetched one by one, as they are wanted."""
    metadata = file.c.assessment["metadata"]
    facts = metadata["trusted"].as_boolean(), metadata["template"].as_string()
    wanted = file.c.agency_id.in_(agency_ids), file.c.outcome == Outcome.IN.value, file.c.sha256.is_not(None)
    query = select(file.c.url, file.c.sha256, file.c.charset, *facts).where(*wanted)
    with database.reading() as connection:
        rows = {row.sha256: row for row in streamed(connection, query.order_by(file.c.url.desc(), file.c.id))}
    for url, sha256, charset, trusted, template in rows.values():
        if trusted_too or not trusted:
            with database.reading() as connection:
                packed = readings.document(connection, sha256, charset)
            yield Described(url, packed, bool(trusted), template)
