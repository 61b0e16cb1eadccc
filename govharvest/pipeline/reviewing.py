"""Recording what a person has decided about publications."""

from collections.abc import Sequence
from dataclasses import dataclass

from govharvest.pipeline.scoping.tracing import publications_named
from govharvest.workspace import publications, reviews
from govharvest.workspace.folder import Workspace
from govharvest.workspace.publications import Publication
from govharvest.workspace.reviews import UNREVIEWED, Review, Seen


@dataclass(frozen=True, slots=True)
class Choice:
    """Whichever of the first two is None stays as it was."""

    state: str | None
    record_as: str | None
    note: str | None
    by: str
    origin: str


@dataclass(frozen=True, slots=True)
class Decided:
    given: str
    publication: Publication
    review: Review
    is_new: bool


def decide(workspace: Workspace, given: Sequence[str], agency: str | None, choice: Choice) -> list[Decided]:
    """All of them or none."""
    found = publications_named(workspace, given, agency, "decided")
    agency_ids = {owner.id for _, owner, _ in found}
    decided = []
    with workspace.database.writing() as connection:
        former_ids = {key: ids for each in agency_ids for key, ids in publications.former_ids(connection, each).items()}
        for address, _, publication in found:
            before = reviews.in_force(reviews.history(connection, publication.id))
            review = _after(before, choice, Seen.of(publication, former_ids.get(publication.id, ())))
            if is_new := review != before:
                reviews.add(connection, review)
            decided.append(Decided(address, publication, review if is_new or not before else before, is_new))
    return decided


def _after(before: Review | None, choice: Choice, seen: Seen) -> Review:
    state, record_as, note = choice.state or reviews.state_of(before), choice.record_as, choice.note
    if before and choice.state != UNREVIEWED:
        record_as = record_as or before.record_as
        note = before.note if note is None and state == before.state else note
    return Review(state, record_as, note or None, seen, choice.origin, choice.by)
