"""The publications that an export lists."""

from collections.abc import Collection, Generator, Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection, select

from crawler.model import Location
from govharvest.pipeline.verdicts import Matcher
from govharvest.workspace import publications, reviews, schema
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.batches import Batch, Sent
from govharvest.workspace.folder import Workspace
from govharvest.workspace.publications import Publication
from govharvest.workspace.reviews import CLOSED, Review, as_reviewed, state_of

VERDICTS = ("unreported", "tangible", "possible", "unchecked", "online", "serial")
CANDIDATE_VERDICTS = VERDICTS[:4]


@dataclass(frozen=True, slots=True)
class Entry:
    publication: Publication
    agency: str | None
    former_ids: Sequence[str]
    copies: Sequence[Location]  # of each of its files
    record_as: str | None = None  # the kind of record that a person has asked for
    review: Review | None = None
    batches: Sequence[Batch] = ()  # those that have held it


@dataclass(frozen=True, slots=True)
class Selection:
    """As it stands, the candidates."""

    everything: bool = False
    verdicts: Collection[str] = ()
    states: Collection[str] = ()
    since: date | None = None
    until: date | None = None
    from_year: int | None = None
    to_year: int | None = None
    unsent_to: str | None = None  # a recipient of batches
    accepted_too: bool = False  # besides those with the `verdicts`

    def may_hold(self, publication: Publication, review: Review | None) -> bool:
        """By all that needs no catalog."""
        seen, year, state = publication.first_seen.date(), publication.metadata.year, state_of(review)
        if not (self.since or seen) <= seen <= (self.until or seen):
            return False
        if (self.from_year or self.to_year) and not (year and (self.from_year or 0) <= year <= (self.to_year or year)):
            return False
        return state in self.states if self.states else self.everything or state not in CLOSED

    def holds(self, publication: Publication, review: Review | None) -> bool:
        verdict = publication.verdict
        is_wanted = is_candidate(verdict.verdict, verdict.records, review)
        if self.verdicts:
            return verdict.verdict in self.verdicts or (
                self.accepted_too and is_wanted and state_of(review) == "accepted"
            )
        return self.everything or state_of(review) in CLOSED or is_wanted


def is_candidate(verdict: str, records: Collection[str], review: Review | None) -> bool:
    if state_of(review) in CLOSED:
        return False
    if review and review.state == "accepted" and review.seen.verdict not in CANDIDATE_VERDICTS:
        # Accepted in the face of a match, which is thereby held to be false. A record that came later counts.
        return verdict in CANDIDATE_VERDICTS or set(records) <= set(review.seen.records)
    return verdict in CANDIDATE_VERDICTS


def count_candidates(connection: Connection, agency_id: int) -> int:
    """By the stored verdicts, so it needs no catalog."""
    decided, table = reviews.of_agency(connection, agency_id), schema.publication.c
    query = select(table.id, table.verdict["verdict"].as_string(), table.verdict["records"])
    rows = connection.execute(query.where(table.agency_id == agency_id, table.listed))
    return sum(is_candidate(verdict, records, decided.get(id)) for id, verdict, records in rows)


def entries(
    workspace: Workspace, matcher: Matcher, agencies: Sequence[StoredAgency], selection: Selection
) -> Generator[Entry, None, None]:
    """A verdict is made afresh if the catalog has changed since the run. Nothing is written, so a run may be going."""
    with workspace.database.reading() as connection:
        sent = Sent(connection)
        for agency in agencies:
            former_ids, decided = (
                publications.former_ids(connection, agency.id),
                reviews.of_agency(connection, agency.id),
            )
            for stored in publications.of_agency(connection, agency.id):
                review = decided.get(stored.id)
                if not (stored.listed and selection.may_hold(as_reviewed(stored, review), review)):
                    continue
                sent_in = sent.holding(stored.id, stored.files)
                if any(batch.recipient == selection.unsent_to for batch in sent_in):
                    continue
                if selection.holds(each := matcher.current(stored, agency.real_name), review):
                    yield Entry(
                        as_reviewed(each, review),
                        agency.real_name,
                        former_ids.get(each.id, []),
                        [publications.copy_of(connection, file.sha256) for file in each.files],
                        review.record_as if review else None,
                        review,
                        sent_in,
                    )
