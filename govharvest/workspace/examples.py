"""The documents of the regression set, each kept as it was when it was labelled, and the baseline."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, insert, select, update

from crawler.model import Location
from engine.context import Context
from engine.plain import from_plain, to_plain
from engine.reading import READER_VERSION
from govharvest.workspace import labels
from govharvest.workspace.labels import Label
from govharvest.workspace.results import Content
from govharvest.workspace.schema import baseline, example, example_mark, payload, reading


@dataclass(frozen=True, slots=True)
class Specimen:
    """A file as someone saw it."""

    url: str
    sha256: str
    charset: str
    context: Context
    text_digest: str | None = None
    rules_said: str = ""
    imported: bool = False  # it is a copy from outside, so no links to it are known

    def with_label(self, label: Label) -> Label:
        """The label, naming what it was given to."""
        return replace(label, url=self.url, sha256=self.sha256, rules_said=self.rules_said)


@dataclass(frozen=True, slots=True)
class Example:
    id: int
    url: str
    content: Content
    context: Context
    made_under: str | None


@dataclass(frozen=True, slots=True)
class Baseline:
    made_at: datetime
    made_by: str
    fingerprint: str
    outcomes: dict[int, str]  # by example


def find(connection: Connection, sha256: str, text_digest: str | None = None) -> int | None:
    rows = connection.execute(select(example_mark).where(example_mark.c.mark.in_((sha256, text_digest))))
    known: dict[str | None, int] = {row.mark: row.example_id for row in rows}
    return known.get(text_digest) or known.get(sha256)  # an imported copy of a page is known by its bytes alone


def enter(connection: Connection, seen: Specimen) -> int:
    """The same content is one example, wherever it was met. It has the address and links of its latest harvest."""
    row = {"url": seen.url, "context": to_plain(seen.context)}
    if example_id := find(connection, seen.sha256, seen.text_digest):
        is_harvested = select(payload).where(payload.c.sha256 == example.c.sha256).exists()
        change = update(example).where(example.c.id == example_id).values(row)
        connection.execute(change.where(~is_harvested) if seen.imported else change)
    else:
        new = insert(example).values(**row, sha256=seen.sha256, charset=seen.charset)
        example_id = connection.execute(new.returning(example.c.id)).scalar_one()
    labels.add_marks(connection, [(seen.sha256, example_id), (seen.text_digest, example_id)])
    return example_id


def by_id(connection: Connection, example_id: int, copies: Path) -> Example:
    place = payload.c.archive, payload.c.record_start, payload.c.record_end
    query = select(*example.c["url", "sha256", "charset", "context", "made_under"], *place)
    query = query.outerjoin(payload, payload.c.sha256 == example.c.sha256).where(example.c.id == example_id)
    row = connection.execute(query).one()
    copy = copies / row.sha256
    content = Content(row.sha256, row.charset, Location(*row[-3:]) if row.archive and not copy.exists() else copy)
    return Example(example_id, row.url, content, from_plain(Context, row.context), row.made_under)


def document(connection: Connection, of: Example) -> bytes | None:
    """Its reading by today's readers, if it or a harvested file has had one."""
    own = select(example.c.document).where(example.c.id == of.id, example.c.reader_version == READER_VERSION)
    same = reading.c.sha256 == of.content.sha256, reading.c.charset == of.content.charset
    shared = select(reading.c.document).where(*same, reading.c.reader_version == READER_VERSION)
    packed: bytes | None = connection.execute(own).scalar() or connection.execute(shared).scalar()
    return packed


def subject(connection: Connection, example_id: int) -> bytes:
    packed: bytes = connection.execute(select(example.c.subject).where(example.c.id == example_id)).scalar_one()
    return packed


def store_subject(connection: Connection, example_id: int, packed: bytes) -> None:
    connection.execute(update(example).where(example.c.id == example_id).values(subject=packed))


def store_reading(connection: Connection, example_id: int, packed: bytes | None, made_under: str) -> None:
    """None stands for a reading that must be made again."""
    row = {"document": packed, "reader_version": READER_VERSION, "made_under": made_under if packed else None}
    connection.execute(update(example).where(example.c.id == example_id).values(row))


def latest_baseline(connection: Connection) -> Baseline | None:
    row = connection.execute(select(baseline).order_by(baseline.c.id.desc()).limit(1)).first()
    if row is None:
        return None
    return Baseline(row.made_at, row.made_by, row.fingerprint, {int(key): each for key, each in row.outcomes.items()})


def add_baseline(connection: Connection, made_by: str, fingerprint: str, outcomes: Mapping[int, str]) -> None:
    row = {"made_at": datetime.now(UTC), "made_by": made_by, "fingerprint": fingerprint, "outcomes": outcomes}
    connection.execute(insert(baseline), row)
