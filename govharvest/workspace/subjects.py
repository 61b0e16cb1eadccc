"""What the rules see of each file, and which rules have been tried on it."""

from collections.abc import Iterator, Mapping

from sqlalchemy import ColumnElement, Connection, and_, func, select, update

from crawler.model import Location
from govharvest.workspace.database import Database
from govharvest.workspace.results import Case, Content
from govharvest.workspace.schema import file, payload, rule_set, subject
from govharvest.workspace.upserts import insert_if_new, upsert
from scope_rules.decision import Earlier

_CASES_AT_A_TIME = 200
_KEEP = upsert(subject)


def store(connection: Connection, packed: Mapping[int, bytes]) -> None:
    if packed:
        connection.execute(_KEEP, [{"file_id": file_id, "packed": each} for file_id, each in packed.items()])


def renew(connection: Connection, case: Case, packed: bytes) -> None:
    """Unless a run has replaced it meanwhile."""
    same = subject.c.file_id == case.id, subject.c.packed == case.subject
    connection.execute(update(subject).where(*same).values(packed=packed))


def remember_rules(connection: Connection, fingerprint: str, signatures: Mapping[str, str]) -> None:
    connection.execute(insert_if_new(rule_set), {"fingerprint": fingerprint, "signatures": signatures})


def rule_ids(connection: Connection) -> set[str]:
    return {name for signatures in connection.execute(select(rule_set.c.signatures)).scalars() for name in signatures}


def count_without(connection: Connection, agency_id: int) -> int:
    """The files that were assessed by a version that kept no subjects."""
    assessed = file.c.agency_id == agency_id, file.c.assessment.is_not(None)
    return connection.execute(select(func.count()).where(*assessed, file.c.judged_under.is_(None))).scalar_one()


def count_cases(connection: Connection, agency_id: int, not_under: str = "") -> int:
    return connection.execute(select(func.count()).where(_judged(agency_id, not_under))).scalar_one()


def cases(database: Database, agency_id: int, not_under: str = "") -> Iterator[Case]:
    """Those last judged by other rules than these. A few are held at a time, and no transaction stays open."""
    place = payload.c.archive, payload.c.record_start, payload.c.record_end
    decision = file.c.assessment["decision"].label("decision")
    own = file.c.id, file.c.url, file.c.sha256, file.c.charset, file.c.judged_under
    query = select(*own, decision, subject.c.packed, *place).select_from(file.join(subject).join(payload))
    query = query.where(_judged(agency_id, not_under)).order_by(file.c.id).limit(_CASES_AT_A_TIME)
    last_id = 0
    while True:
        with database.reading() as connection:
            rows = connection.execute(query.where(file.c.id > last_id)).all()
            used = rule_set.c.fingerprint.in_({row.judged_under for row in rows})
            signatures = {row.fingerprint: row.signatures for row in connection.execute(select(rule_set).where(used))}
        if not rows:
            return
        last_id = rows[-1].id
        for row in rows:
            earlier = Earlier(
                signatures.get(row.judged_under, {}), {each["rule"]: each["found"] for each in row.decision["reasons"]}
            )
            content = Content(row.sha256, row.charset, Location(*row[-3:]))
            yield Case(row.id, row.url, row.packed, content, earlier, row.decision["scope"])


def _judged(agency_id: int, not_under: str) -> ColumnElement[bool]:
    return and_(file.c.agency_id == agency_id, file.c.judged_under != not_under, file.c.assessment.is_not(None))
