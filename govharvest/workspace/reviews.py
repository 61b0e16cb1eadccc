"""People's decisions on publications. They cannot be rebuilt, so rows are only ever added."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, Select, bindparam, func, insert, select, true

from engine.plain import from_plain, to_plain
from govharvest.workspace.corrections import LABELS, corrected, fields_of
from govharvest.workspace.publications import Publication, PublicationFile
from govharvest.workspace.schema import file, publication, publication_file, review
from scope_rules.decision import ACCEPTED

UNREVIEWED, COVERED = "unreviewed", "covered"
DUPLICATE = "duplicate"  # a reason for a rejection
CLOSED = ("rejected", "catalogued", COVERED)
# Where publications that people differed on are merged. One of two duplicates is often rejected for being one.
_PRECEDENCE = ("catalogued", "accepted", COVERED, "rejected", UNREVIEWED)
PRESENT_ID = func.coalesce(publication.c.merged_into, publication.c.id)


@dataclass(frozen=True, slots=True)
class Seen:
    """A publication as it was when it was decided on or sent. It is stored, so a new field needs a default."""

    id: str
    title: str | None
    files: tuple[PublicationFile, ...]
    verdict: str
    records: tuple[str, ...]
    change: str
    former_ids: tuple[str, ...]

    @classmethod
    def of(cls, now: Publication, former_ids: Sequence[str]) -> "Seen":
        verdict = now.verdict
        return cls(now.id, now.metadata.title, now.files, verdict.verdict, verdict.records, now.change, (*former_ids,))


@dataclass(frozen=True, slots=True)
class Run:
    """The issues that a serial record stands for. It is stored, so a new field needs a default."""

    patterns: tuple[str, ...]  # by which a later issue is known
    page: str | None = None  # the one that lists them
    left_out: tuple[str, ...] = ()  # the ids of those that fit, and that a person has said are no issues


@dataclass(frozen=True, slots=True)
class Review:
    state: str
    record_as: str | None
    note: str | None
    seen: Seen
    origin: str = field(compare=False)  # the command or page that recorded it
    made_by: str = field(compare=False)
    made_at: datetime = field(default_factory=lambda: datetime.now(UTC), compare=False)
    reason: str | None = None  # for a rejection
    corrections: dict[str, Any] = field(default_factory=dict)
    confirmed: dict[str, Any] = field(default_factory=dict)  # the other fields, as they were accepted
    run: Run | None = None
    covered_by: str | None = None  # the id of the serial
    id: int = field(default=0, compare=False)
    act: int | None = field(default=None, compare=False)  # shared by all that one action recorded; None if a run did
    undoes: int | None = field(default=None, compare=False)  # an act
    present_id: str = field(default="", compare=False)  # of the publication, after any merges


_PLAIN = (
    *("state", "record_as", "note", "origin", "made_by", "made_at"),
    *("reason", "corrections", "confirmed", "covered_by", "act", "undoes"),
)
_ALL = select(PRESENT_ID.label("present_id"), review).join_from(review, publication)


def add(connection: Connection, given: Review) -> Review:
    """Returns it with its id."""
    row = {name: getattr(given, name) for name in _PLAIN} | {"seen": to_plain(given.seen), "run": to_plain(given.run)}
    added = connection.execute(insert(review).returning(review.c.id), row | {"publication_id": given.seen.id})
    return replace(given, id=added.scalar_one(), present_id=given.seen.id)


def latest_id(connection: Connection) -> int:
    return connection.execute(select(func.max(review.c.id))).scalar() or 0


def known_as(publication_id: str | ColumnElement[str]) -> ColumnElement[bool]:
    """The publication's own row, and those of the ids that were merged into it."""
    return (publication.c.id == publication_id) | (publication.c.merged_into == publication_id)


_HISTORY = _ALL.where(known_as(bindparam("id"))).order_by(review.c.id)


def history(connection: Connection, publication_id: str) -> list[Review]:
    return list(_reviews(connection, _HISTORY, id=publication_id))


def on(connection: Connection, publication_id: str) -> Review | None:
    return in_force(history(connection, publication_id))


def of_agency(connection: Connection, agency_id: int) -> dict[str, Review]:
    """Those in force, by the id that each publication has now."""
    histories = defaultdict(list)
    for each in of_agencies(connection, [agency_id]):
        histories[each.present_id].append(each)
    return {present_id: found for present_id, each in histories.items() if (found := in_force(each))}


def of_agencies(connection: Connection, agency_ids: Sequence[int]) -> Iterator[Review]:
    """All that were ever made, the earliest first."""
    return selected(connection, publication.c.agency_id.in_(agency_ids))


def selected(connection: Connection, wanted: ColumnElement[bool]) -> Iterator[Review]:
    return _reviews(connection, _ALL.where(wanted).order_by(review.c.id))


def latest_first(connection: Connection, wanted: ColumnElement[bool], most: int) -> list[Review]:
    query: Select[*tuple[Any, ...]] = _ALL.where(wanted).order_by(review.c.id.desc()).limit(most)
    return list(_reviews(connection, query))


def page_of(connection: Connection, made_by: str, before_id: int, most: int) -> list[Review]:
    """The latest first. With no name they are everyone's, and with the id 0 the very latest."""
    theirs = review.c.made_by == made_by if made_by else true()
    return latest_first(connection, theirs & (review.c.id < before_id) if before_id else theirs, most)


def unlabelled_files(connection: Connection, agency_id: int, states: Sequence[str]) -> list[tuple[str, str]]:
    """Ids and keys of the files that are in scope by the rules alone, where a publication ever had such a state."""
    decided = select(PRESENT_ID).join_from(review, publication).where(review.c.state.in_(states))
    its_file = (file.c.agency_id == agency_id) & (file.c.key == publication_file.c.key)
    query = select(publication_file.c.publication_id, file.c.key).join_from(publication_file, file, its_file)
    is_unlabelled = file.c.label_id.is_(None), file.c.outcome.concat("").in_(ACCEPTED)  # "": start from the reviews
    own = publication_file.c.publication_id.in_(decided.where(publication.c.agency_id + 0 == agency_id))
    query = query.where(own, *is_unlabelled).order_by(*publication_file.primary_key)
    return [(each, key) for each, key in connection.execute(query)]


def size_of_act(connection: Connection, act: int) -> int:
    return connection.execute(select(func.count()).where(review.c.act == act)).scalar_one()


def in_force(history: Sequence[Review]) -> Review | None:
    """A decision replaces all that were made on its publication before, under any id that it had by then."""
    standing: dict[str, Review] = {}
    for each in history:
        for replaced in (each.seen.id, *each.seen.former_ids):
            standing.pop(replaced, None)
        standing[each.seen.id] = each
    # Once a duplicate is merged into the other, that reason says nothing of the whole.
    passing = [each for each in standing.values() if each.reason != DUPLICATE or each.seen.id == each.present_id]
    chosen = min(reversed(passing), key=lambda each: _PRECEDENCE.index(each.state), default=None)
    if chosen is None or chosen.seen.id == chosen.present_id:
        return chosen
    # What was typed for an entry that has become a part does not describe the whole.
    own = standing.get(chosen.present_id)
    return replace(chosen, corrections=own.corrections if own else {}, confirmed={})


def state_of(decision: Review | None) -> str:
    return decision.state if decision else UNREVIEWED


def as_reviewed(stored: Publication, decision: Review | None) -> Publication:
    """With its corrections. Once accepted, its description stands for as long as its files do."""
    if decision is None or not (decision.corrections or decision.confirmed):
        return stored
    confirmed = decision.confirmed if has_same_files(stored, decision.seen) else {}
    return replace(stored, metadata=corrected(stored.metadata, confirmed | decision.corrections))


def corrected_between(before: Review | None, now: Review) -> list[str]:
    """The fields whose correction was made, changed or taken back."""
    earlier, later = before.corrections if before else {}, now.corrections
    return [name for name in LABELS if (name in earlier, earlier.get(name)) != (name in later, later.get(name))]


def is_as_accepted(now: Publication, decision: Review | None) -> bool:
    """`now` is as reviewed. Other files may have brought fields that no one has seen."""
    if decision is None or decision.state != "accepted":
        return False
    fields = fields_of(now.metadata)
    agree = (fields[name] == value for name, value in decision.confirmed.items() if name != "date")  # it may be dropped
    return has_same_files(now, decision.seen) or (decision.seen.id == now.id and all(agree))


def has_same_files(now: Publication, seen: Seen) -> bool:
    known = {mark for each in seen.files for mark in each.marks}
    return bool({*now.head.marks} & {*seen.files[0].marks}) and all(known & {*each.marks} for each in now.files)


def _reviews(connection: Connection, query: Executable, **values: str) -> Iterator[Review]:
    for row in connection.execute(query, values):
        yield Review(
            seen=from_plain(Seen, row.seen),
            run=row.run and from_plain(Run, row.run),
            **{name: getattr(row, name) for name in ("id", "present_id", *_PLAIN)},
        )
