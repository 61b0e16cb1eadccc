"""What was made of each file: its description, its scope and its traits, or why there are none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, bindparam, case, func, literal, or_, select, update

from engine.plain import from_plain, to_plain
from engine.reading import ocr
from engine.runner import Failure
from govharvest.workspace import readings
from govharvest.workspace.outcomes import Outcome
from govharvest.workspace.results import Assessment
from govharvest.workspace.schema import file, reading
from grouping.model import Member
from grouping.traits import Traits


@dataclass(frozen=True, slots=True)
class ReadFile:
    id: int
    key: str
    url: str
    sha256: str
    charset: str
    media_type: str | None
    assessed_under: str | None
    reading_digest: str
    failure: Failure | None


@dataclass(frozen=True, slots=True)
class FileOutcome:
    url: str
    sha256: str | None
    outcome: str
    problem: str | None
    assessment: Assessment | None


def count_files(connection: Connection, agency_id: int) -> int:
    query = select(func.count()).where(file.c.agency_id == agency_id, file.c.sha256.is_not(None))
    return connection.execute(query).scalar_one()


def read_files(connection: Connection, agency_id: int, after_id: int, limit: int) -> list[ReadFile]:
    own = file.c.id, file.c.key, file.c.url, file.c.sha256, file.c.charset, file.c.media_type, file.c.assessed_under
    query = select(*own, reading.c.digest, reading.c.failure).join(reading, readings.OF_FILE)
    rows = connection.execute(
        query.where(file.c.agency_id == agency_id, file.c.id > after_id).order_by(file.c.id).limit(limit)
    )
    return [ReadFile(*row[:-1], row.failure and from_plain(Failure, row.failure)) for row in rows]


def store(connection: Connection, results: Sequence[tuple[int, str, Assessment | Failure]]) -> None:
    """Each result comes with the file's id, and the digest of all that it depends on."""
    rows = [{"file_id": file_id, **_columns(under, result)} for file_id, under, result in results]
    connection.execute(update(file).where(file.c.id == bindparam("file_id")), rows)


def _columns(under: str, result: Assessment | Failure) -> dict[str, object]:
    if isinstance(result, Failure):
        cached = under if result.lasting else None
        return {"assessed_under": cached, "outcome": result.outcome, "problem": result.reason, "assessment": None}
    return {"assessed_under": under, "outcome": result.decision.scope, "problem": None, "assessment": to_plain(result)}


def members(connection: Connection, agency_id: int) -> Iterator[Member]:
    query = select(file.c.key, file.c.url, file.c.sha256, file.c.outcome, file.c.assessment)
    for row in connection.execute(query.where(file.c.agency_id == agency_id, file.c.assessment.is_not(None))):
        stored, described = row.assessment, row.assessment["metadata"]
        traits = from_plain(Traits, stored["traits"])
        description = described["title"], described["year"], tuple(described["report_numbers"]), stored["sketch"]
        yield Member(row.key, row.url, row.sha256, stored["format"], row.outcome, traits, *description)


def assessment_of(connection: Connection, agency_id: int, key: str) -> Assessment:
    query = select(file.c.assessment).where(file.c.agency_id == agency_id, file.c.key == key)
    return from_plain(Assessment, connection.execute(query).scalar_one())


_OUTCOME = case(
    (file.c.fetch_problem.is_not(None), literal("unfetched")), else_=func.coalesce(file.c.outcome, literal("waiting"))
)


def _reportable(query: Select[*tuple[Any, ...]], agency_id: int) -> Select[*tuple[Any, ...]]:
    """An address that only redirects is no file."""
    return query.where(
        file.c.agency_id == agency_id, or_(file.c.sha256.is_not(None), file.c.fetch_problem.is_not(None))
    )


def count_outcomes(connection: Connection, agency_id: int) -> dict[str, int]:
    counts = {outcome.value: 0 for outcome in Outcome}
    for outcome, count in connection.execute(_reportable(select(_OUTCOME, func.count()), agency_id).group_by(_OUTCOME)):
        counts[outcome] = count
    return counts


def outcomes(connection: Connection, agency_id: int, wanted: Sequence[str]) -> Iterator[FileOutcome]:
    problem = func.coalesce(file.c.fetch_problem, file.c.problem)
    query = _reportable(select(file.c.url, file.c.sha256, _OUTCOME, problem, file.c.assessment), agency_id)
    for url, sha256, outcome, why, stored in connection.execute(query.where(_OUTCOME.in_(wanted)).order_by(file.c.key)):
        yield FileOutcome(url, sha256, outcome, why, stored and from_plain(Assessment, stored))


def count_unread(connection: Connection, agency_id: int) -> int:
    """Files that were judged by the links to them."""
    unread = file.c.assessment[("traits", "unread")].as_boolean()
    return connection.execute(select(func.count()).where(file.c.agency_id == agency_id, unread)).scalar_one()


def awaiting_ocr(connection: Connection, agency_id: int) -> list[str]:
    """Files of which some pages or all were not read, for want of Tesseract."""
    query = select(file.c.url).join(reading, readings.OF_FILE).where(file.c.agency_id == agency_id)
    wanting = or_(reading.c.unread_pages > 0, file.c.problem == ocr.MISSING)
    return list(connection.execute(query.where(wanting).order_by(file.c.key)).scalars())
