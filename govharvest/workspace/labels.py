"""People's decisions and imported labels. A decision outranks the rules; an imported label only tests them."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, or_, select, update

from govharvest.workspace.schema import example_mark, file, label
from govharvest.workspace.upserts import insert_if_new
from scope_rules.decision import ACCEPTED, Decision, Reason, agree

IMPORTED, AUDITED, REVIEWED = "import", "audit", "review"
DECIDED = "(decided)"
RULES_SAY = file.c.assessment[("decision", "scope")].as_string()
TEXT_DIGEST = file.c.assessment[("traits", "text_digest")].as_string()


@dataclass(frozen=True, slots=True)
class Label:
    scope: str | None  # None takes a decision back
    origin: str = field(compare=False)  # "overrule", "add", "audit", "review" or "import"
    made_by: str = field(compare=False)
    kind: str | None = None
    note: str | None = None
    borderline: bool = False
    source: str | None = None  # documents from one source are alike, so cross-validation keeps them together
    url: str = field(default="", compare=False)
    sha256: str = field(default="", compare=False)
    rules_said: str = field(default="", compare=False)
    made_at: datetime = field(default_factory=lambda: datetime.now(UTC), compare=False)

    def applied_to(self, decision: Decision) -> Decision:
        scope = self.scope or decision.scope
        text = f'{self.made_by} decided "{scope}" on {self.made_at.date()}'
        reasons = (Reason(DECIDED, 0, text, self.note or ""), *decision.reasons)
        kind = self.kind or decision.kind
        federal = True if scope in ACCEPTED else decision.federal
        return replace(decision, scope=scope, kind=kind, sure=True, reasons=reasons, cause=None, federal=federal)


_NAMES = [each.name for each in fields(Label)]


def _label(row: Row[*tuple[Any, ...]]) -> Label:
    return Label(**{name: getattr(row, name) for name in _NAMES})


def by_id(connection: Connection, label_id: int) -> Label:
    return _label(connection.execute(select(label).where(label.c.id == label_id)).one())


def history(connection: Connection, example_id: int | None = None) -> list[Label]:
    """Of one example, or of all."""
    query = select(label) if example_id is None else select(label).where(label.c.example_id == example_id)
    return list(map(_label, connection.execute(query.order_by(label.c.id))))


def add(connection: Connection, example_id: int, given: Label) -> bool:
    """False if it only repeats what stands, so that a command or an import can be given twice."""
    earlier = history(connection, example_id)
    standing = [each for each in earlier if _is_imported(each) == _is_imported(given)][-1:]
    if given in standing or (given.scope is None and not any(each.scope for each in standing)):
        return False
    # Labelling it again must not hide that the rules once had it right.
    said = next((each.rules_said for each in earlier if agree(each.rules_said, given.scope or "")), given.rules_said)
    connection.execute(insert(label), {"example_id": example_id, **asdict(replace(given, rules_said=said))})
    return True


def _is_imported(given: Label) -> bool:
    return given.origin == IMPORTED


def in_force(connection: Connection) -> dict[int, Label]:
    """By example: the latest decision unless it was taken back, else the latest imported label."""
    rows = _latest(connection, imported=True) | _latest(connection, imported=False)
    return {example_id: _label(rows[example_id]) for example_id in sorted(rows)}


def decisions(connection: Connection) -> dict[int, Label]:
    return {example_id: _label(row) for example_id, row in _latest(connection, imported=False).items()}


def _latest(connection: Connection, *, imported: bool) -> dict[int, Row[*tuple[Any, ...]]]:
    sort = label.c.origin == IMPORTED if imported else label.c.origin != IMPORTED
    rows = {row.example_id: row for row in connection.execute(select(label).where(sort).order_by(label.c.id))}
    return {example_id: row for example_id, row in rows.items() if row.scope}


def marks(connection: Connection) -> dict[str, int]:
    return dict(connection.execute(select(example_mark)).all())


def add_marks(connection: Connection, pairs: Iterable[tuple[str | None, int]]) -> None:
    if rows := [{"mark": mark, "example_id": example_id} for mark, example_id in pairs if mark]:
        connection.execute(insert_if_new(example_mark), rows)


def settle(connection: Connection, agency_id: int) -> None:
    """Make each file's outcome follow the decision on its content, wherever that has moved or been copied to."""
    if not (known := marks(connection)):
        return
    decided = _latest(connection, imported=False)
    marked = select(example_mark.c.mark)
    concerned = or_(file.c.sha256.in_(marked), TEXT_DIGEST.in_(marked), file.c.label_id.is_not(None))
    query = select(file.c.id, file.c.sha256, TEXT_DIGEST, RULES_SAY, file.c.outcome, file.c.label_id).order_by(
        file.c.id
    )
    rows = connection.execute(query.where(file.c.agency_id == agency_id, file.c.assessment.is_not(None), concerned))
    changes, new_marks = [], []
    for file_id, sha256, text_digest, said, *now in rows.all():
        example_id = known.get(text_digest) or known.get(sha256)
        decision = decided.get(example_id or 0)
        due = [decision.scope, decision.id] if decision else [said, None]
        if due != now:
            changes.append({"file_id": file_id, "outcome": due[0], "label_id": due[1]})
        if example_id:  # a page's bytes change with its footer, and its text digest with our reader
            new_marks += [(mark, example_id) for mark in (sha256, text_digest) if mark not in known]
    if changes:
        connection.execute(update(file).where(file.c.id == bindparam("file_id")), changes)
    add_marks(connection, new_marks)
