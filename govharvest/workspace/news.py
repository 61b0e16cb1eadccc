"""Which publications have been saved or decided on since some moment, for whoever keeps a copy of them."""

from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Connection, func, select, tuple_

from govharvest.workspace import publications, reviews
from govharvest.workspace.schema import harvest, label, publication, regrouping, review


@dataclass(frozen=True, slots=True)
class Mark:
    """How far a reader has got."""

    review: int
    revision: int = -1
    publication: str = ""  # the last that it took of that revision
    harvest: int = 0
    seal: str = ""  # the times of that review and that harvest


def beginning(connection: Connection) -> Mark:
    """Every publication is still to come, and will bring its decisions with it."""
    return Mark(reviews.latest_id(connection))


def still_holds(connection: Connection, mark: Mark) -> bool:
    """False once an earlier copy of the database has been put back."""
    return mark.revision <= publications.latest_revision(connection) and mark.seal == _seal(connection, mark)


def count_since(connection: Connection, mark: Mark) -> int:
    saved = connection.execute(select(func.count()).select_from(publication).where(_saved_after(mark))).scalar_one()
    return saved + reviews.latest_id(connection) - mark.review


def since(connection: Connection, mark: Mark, most: int) -> tuple[set[str], Mark]:
    """The ids of up to `most` changes of each kind, and the mark after them."""
    made = select(review.c.id, reviews.PRESENT_ID).join_from(review, publication).where(review.c.id > mark.review)
    decided = connection.execute(made.order_by(review.c.id).limit(most)).all()
    query = select(*publication.c["revision", "id", "merged_into"]).where(_saved_after(mark))
    saved = connection.execute(query.order_by(publication.c.revision, publication.c.id).limit(most)).all()
    if decided:
        mark = replace(mark, review=decided[-1][0])
    if saved:
        mark = replace(mark, revision=saved[-1].revision, publication=saved[-1].id)
    mark = replace(mark, harvest=connection.execute(select(func.max(harvest.c.id))).scalar() or 0)
    ids = {each for row in (*decided, *saved) for each in row[1:] if each}
    return ids, replace(mark, seal=_seal(connection, mark))


def _saved_after(mark: Mark) -> ColumnElement[bool]:
    return tuple_(publication.c.revision, publication.c.id) > (mark.revision, mark.publication)


def _seal(connection: Connection, mark: Mark) -> str:
    made = select(review.c.made_at).where(review.c.id == mark.review).scalar_subquery()
    started = select(harvest.c.started_at).where(harvest.c.id == mark.harvest).scalar_subquery()
    return " ".join(map(str, connection.execute(select(made, started)).one()))


def latest_decisions(connection: Connection) -> tuple[int | None, ...]:
    """It differs once a person has decided anything."""
    return tuple(connection.execute(select(func.max(each.c.id))).scalar() for each in (label, review, regrouping))
