"""Taking an act back, by stating again what stood before it."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection, exists, select

from govharvest.errors import Conflict, NotFound, WrongCall
from govharvest.pipeline.reviewing.choices import Decider
from govharvest.pipeline.reviewing.recording import Act, acting
from govharvest.pipeline.reviewing.standing import Standing
from govharvest.workspace import reviews
from govharvest.workspace.folder import Workspace
from govharvest.workspace.reviews import UNREVIEWED, Review
from govharvest.workspace.schema import review

_LATER = review.alias()
_STANDS = review.c.act.is_not(None) & review.c.undoes.is_(None) & ~exists().where(_LATER.c.undoes == review.c.act)


def last_to_undo(connection: Connection, name: str) -> Review | None:
    """The first row of this person's latest act that still stands."""
    found = reviews.latest_first(connection, (review.c.made_by == name) & _STANDS, 1)
    return reviews.latest_first(connection, review.c.id == found[0].act, 1)[0] if found else None


def standing_among(connection: Connection, acts: Collection[int]) -> set[int]:
    """Those that can still be undone."""
    return set(connection.execute(select(review.c.act).where(review.c.act.in_(acts), _STANDS)).scalars())


def undo(workspace: Workspace, number: int | None, decider: Decider) -> Act:
    """By default the decider's latest. Raises Conflict if that would discard a later decision."""
    with acting(workspace, decider) as act:
        if number is None and (last := last_to_undo(act.connection, decider.name)):
            number = last.act
        if number is None:
            raise WrongCall(f"{decider.name} has no decision to undo.")
        if not (rows := list(reviews.selected(act.connection, (review.c.act == number) & _STANDS))):
            raise NotFound(f"No decision with the number {number} stands; it may have been undone already.")
        act.undoes = number
        for row in reversed(rows):
            now = act.look_at(row.present_id)
            act.state(
                now, replace(_before(row, now), origin=decider.origin, made_by=decider.name, made_at=datetime.now(UTC))
            )
    return act


def _before(row: Review, now: Standing) -> Review:
    known = row.seen.id, *row.seen.former_ids
    if row.seen.id != now.stored.id or any(each.seen.id not in known for each in now.history):
        raise Conflict(
            f'"{row.seen.title or row.seen.id}" has been merged since; undo the merge first, or decide anew.'
        )
    then = reviews.in_force([each for each in now.history if each.id <= row.id])
    if now.decision and then and replace(now.decision, seen=then.seen) != then:
        last = now.history[-1]
        raise Conflict(
            f'{last.made_by} has changed "{now.publication.metadata.title or now.stored.id}" since, and left it '
            f"{last.state}, so nothing was undone; decide on it anew."
        )
    if before := reviews.in_force([each for each in now.history if each.id < row.id]):
        return replace(before, seen=replace(before.seen, id=now.stored.id, former_ids=(*now.former_ids,)))
    return Review(UNREVIEWED, None, None, replace(now.seen, title=now.stored.metadata.title), "", "")
