"""What was made of each file: its description, its scope and its traits, or why there are none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from sys import intern
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, case, func, literal, or_, select, update

from engine.plain import from_plain, to_plain
from engine.reading import ocr
from engine.runner import Failure
from govharvest.workspace import labels, readings, subjects
from govharvest.workspace.labels import Label
from govharvest.workspace.outcomes import Outcome
from govharvest.workspace.results import Assessed, Assessment
from govharvest.workspace.schema import file, payload, reading
from govharvest.workspace.streaming import streamed
from grouping.model import Member
from grouping.traits import Traits
from scope_rules.decision import REJECTING, Decision

_KEYS_AT_A_TIME = 500
# A crawl that is running may have taken the file away since it was read.
_CHANGE = update(file).where(file.c.id == bindparam("file_id"), readings.IS_TO_BE_READ)
_UNLESS_DECIDED = _CHANGE.values(outcome=case((file.c.label_id.is_(None), bindparam("scope")), else_=file.c.outcome))
_OF_KEY = file.c.agency_id == bindparam("agency_id"), file.c.key == bindparam("key")
_AT = select(file.c.assessment, file.c.label_id).where(*_OF_KEY)
_SIGHTS = select(file.c.key, file.c.seen_at, file.c.tried_in).where(
    file.c.agency_id == bindparam("agency_id"), file.c.key.in_(bindparam("keys", expanding=True))
)


@dataclass(frozen=True, slots=True)
class ReadFile:
    id: int
    key: str
    url: str
    sha256: str
    charset: str
    media_type: str | None
    size: int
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
    label: Label | None  # a person's decision


def count_files(connection: Connection, agency_id: int) -> int:
    query = select(func.count()).where(file.c.agency_id == agency_id, readings.IS_TO_BE_READ)
    return connection.execute(query).scalar_one()


def any_waiting(connection: Connection, agency_id: int) -> bool:
    """Whether some file is new or has changed since it was last assessed."""
    query = select(file.c.id).where(file.c.outcome.is_(None), file.c.agency_id == agency_id, readings.IS_TO_BE_READ)
    return connection.execute(query.limit(1)).first() is not None


def read_files(connection: Connection, agency_id: int, after_id: int, limit: int) -> list[ReadFile]:
    own = file.c.id, file.c.key, file.c.url, file.c.sha256, file.c.charset, file.c.media_type
    query = select(
        *own, payload.c.size, file.c.assessed_under, reading.c.digest.label("reading_digest"), reading.c.failure
    )
    query = query.select_from(file.join(payload).join(reading, readings.OF_FILE))
    query = query.where(file.c.agency_id == agency_id, file.c.id > after_id, readings.IS_TO_BE_READ)
    rows = connection.execute(query.order_by(file.c.id).limit(limit))
    return [from_plain(ReadFile, row._asdict()) for row in rows]


def store(connection: Connection, results: Sequence[tuple[int, str | None, Assessed | Failure]], rules: str) -> None:
    """Each result comes with the file's id, and the digest of all that it depends on besides the rules."""
    failed, assessed, packed = [], [], {}
    for file_id, under, result in results:
        row = {"file_id": file_id, "judged_under": rules, "assessed_under": under}
        if isinstance(result, Failure):
            failure = {"outcome": result.outcome, "problem": result.reason, "assessment": None, "label_id": None}
            failed.append(row | failure | {"assessed_under": under if result.lasting else None})
        else:
            scope, packed[file_id] = result.assessment.decision.scope, result.subject
            assessed.append(row | {"scope": scope, "problem": None, "assessment": to_plain(result.assessment)})
    for change, rows in ((_CHANGE, failed), (_UNLESS_DECIDED, assessed)):
        if rows:
            connection.execute(change, rows)
    subjects.store(connection, packed)


def store_decisions(connection: Connection, decisions: Mapping[int, Decision], rules: str) -> None:
    """By the file's id. The rest of each assessment stays."""
    stored = connection.execute(select(file.c.id, file.c.assessment).where(file.c.id.in_(decisions)))
    rows = [
        {"file_id": file_id, "judged_under": rules, "scope": decisions[file_id].scope}
        | {"assessment": assessment | {"decision": to_plain(decisions[file_id])}}
        for file_id, assessment in stored
        if assessment
    ]
    if rows:
        connection.execute(_UNLESS_DECIDED, rows)


def members(connection: Connection, agency_id: int) -> Iterator[Member]:
    return _members(connection, file.c.agency_id == agency_id)


def member_at(connection: Connection, agency_id: int, key: str) -> Member:
    (member,) = _members(connection, (file.c.agency_id == agency_id) & (file.c.key == key))
    return member


def _members(connection: Connection, wanted: ColumnElement[bool]) -> Iterator[Member]:
    query = select(file.c.key, file.c.url, file.c.sha256, file.c.outcome, file.c.assessment, file.c.label_id)
    for row in streamed(connection, query.where(wanted, file.c.assessment.is_not(None)).order_by(file.c.id)):
        stored, described = row.assessment, row.assessment["metadata"]
        yield Member(
            *(
                row.key,
                row.key if row.url == row.key else row.url,
                row.sha256,
                intern(stored["format"]),
                intern(row.outcome),
            ),
            from_plain(Traits, stored["traits"]),
            *(described["title"], described["year"], tuple(described["report_numbers"]), stored["sketch"]),
            rejected=row.outcome == "out" and (row.label_id is not None or _is_vetoed(stored["decision"])),
            authors=tuple(described["authors"]),
            issued=described.get("issued"),
            language=described.get("language"),
        )


def _is_vetoed(decision: dict[str, Any]) -> bool:
    return any(each.get("veto") and each["sign_of"] in REJECTING for each in decision["reasons"])


def assessment_of(connection: Connection, agency_id: int, key: str) -> Assessment:
    """Where a person has decided on the file, with that in place of the rules' outcome. Raises LookupError."""
    stored, label_id = connection.execute(_AT, {"agency_id": agency_id, "key": key}).first() or (None, None)
    if stored is None:
        raise LookupError(key)
    found = from_plain(Assessment, stored)
    return replace(found, decision=labels.by_id(connection, label_id).applied_to(found.decision)) if label_id else found


def sights(connection: Connection, agency_id: int, keys: Sequence[str]) -> dict[str, tuple[datetime, int]]:
    """When each address last gave its file, and which harvest last tried it."""
    some = (keys[start : start + _KEYS_AT_A_TIME] for start in range(0, len(keys), _KEYS_AT_A_TIME))
    rows = (row for each in some for row in connection.execute(_SIGHTS, {"agency_id": agency_id, "keys": each}))
    return {key: (seen_at, tried_in) for key, seen_at, tried_in in rows}


def decision_on(connection: Connection, file_id: int) -> Decision | None:
    """As the rules last gave it."""
    stored = connection.execute(select(file.c.assessment["decision"]).where(file.c.id == file_id)).scalar()
    return from_plain(Decision, stored) if stored else None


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


def outcomes(
    connection: Connection, agency_id: int, wanted: Sequence[str], most: int | None = None
) -> Iterator[FileOutcome]:
    return _outcomes(connection, agency_id, _OUTCOME.in_(wanted), most)


def outcome_of(connection: Connection, agency_id: int, key: str) -> FileOutcome | None:
    return next(iter(list(_outcomes(connection, agency_id, file.c.key == key))), None)


def _outcomes(
    connection: Connection, agency_id: int, wanted: ColumnElement[bool], most: int | None = None
) -> Iterator[FileOutcome]:
    problem = func.coalesce(file.c.fetch_problem, file.c.problem)
    query = select(file.c.url, file.c.sha256, _OUTCOME, problem, file.c.assessment, file.c.label_id)
    rows = streamed(connection, _reportable(query, agency_id).where(wanted).order_by(file.c.key).limit(most))
    for url, sha256, outcome, why, stored, label_id in rows:
        label = labels.by_id(connection, label_id) if label_id else None
        yield FileOutcome(url, sha256, outcome, why, stored and from_plain(Assessment, stored), label)


def count_unread(connection: Connection, agency_id: int) -> int:
    """Files that were judged by the links to them."""
    unread = file.c.assessment[("traits", "unread")].as_boolean()
    return connection.execute(select(func.count()).where(file.c.agency_id == agency_id, unread)).scalar_one()


def awaiting_ocr(connection: Connection, agency_id: int) -> list[str]:
    """Files of which some pages or all were not read, for want of Tesseract."""
    query = select(file.c.url).join(reading, readings.OF_FILE).where(file.c.agency_id == agency_id)
    wanting = or_(reading.c.unread_pages > 0, file.c.problem == ocr.MISSING)
    return list(connection.execute(query.where(wanting).order_by(file.c.key)).scalars())
