"""What has happened to a batch's publications since it was made."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from sqlalchemy import Connection

from govharvest.pipeline.catalogs import loaded_catalogs
from govharvest.pipeline.grouping.identity import are_among
from govharvest.pipeline.verdicts import open_matcher
from govharvest.reports.entries import CANDIDATE_VERDICTS
from govharvest.reports.values import Json
from govharvest.workspace import batches, publications, reviews
from govharvest.workspace.batches import GPO, Batch
from govharvest.workspace.folder import Workspace
from govharvest.workspace.publications import Publication
from govharvest.workspace.reviews import CLOSED, Review, Seen, state_of
from govharvest.workspace.settings import GPO_CATALOG
from govharvest.workspace.twins import Twins


def fates(workspace: Workspace, batch: Batch, positions: range | None = None) -> Iterator[Json]:
    """A line for each publication. It is looked up in the catalogs that the batch was chosen against."""
    against = batch.options.get("against") or ([GPO_CATALOG] if batch.recipient == GPO else [])
    against = [name for name in loaded_catalogs(workspace) if name in against]
    names = {each.id: each.real_name for each in workspace.agencies()}
    with open_matcher(workspace, against) as matcher, workspace.database.reading() as connection:
        twins = cache(partial(Twins, connection))
        for sent, stored, agency_id in batches.then_and_now(connection, batch.id, positions or range(batch.size)):
            now, history = matcher.current(stored, names[agency_id]), reviews.history(connection, stored.id)
            review = reviews.in_force(history)
            yield {
                "batch": batch.name,
                "id": sent.id,
                "title": sent.title,
                "head": sent.files[0].url,
                "verdict_then": sent.verdict,
                "id_now": now.id,
                "verdict": now.verdict.verdict,
                "review": state_of(review),
                "since": [
                    *_in_the_catalog(sent, now),
                    *_by_a_person(review, batch),
                    *_corrected(review, history, batch),
                    *_on_the_site(sent, now, twins(agency_id), connection, agency_id),
                ],
            }


def _event(event: str, text: str, **details: object) -> Json:
    return {"event": event, "text": text, **details}


def _in_the_catalog(sent: Seen, now: Publication) -> Iterator[Json]:
    verdict = now.verdict
    is_news = sent.verdict in CANDIDATE_VERDICTS or not set(verdict.records) <= set(sent.records)
    if verdict.verdict not in CANDIDATE_VERDICTS and is_news:
        text = f"catalogued under {', '.join(verdict.records)} in the catalog {verdict.catalog}"
        yield _event("catalogued", text, records=list(verdict.records), catalog=verdict.catalog)


def _by_a_person(review: Review | None, batch: Batch) -> Iterator[Json]:
    if review and review.state in CLOSED and review.made_at >= batch.made_at:
        note = f": {review.note}" if review.note else ""
        text = f"marked {review.state} by {review.made_by} on {review.made_at.date()}{note}"
        yield _event(review.state, text, by=review.made_by)


def _corrected(now: Review | None, history: Sequence[Review], batch: Batch) -> Iterator[Json]:
    then = reviews.in_force([each for each in history if each.made_at < batch.made_at])
    if now and (names := reviews.corrected_between(then, now)):
        yield _event("corrected", f"corrected by {now.made_by}: {', '.join(names)}", fields=names, by=now.made_by)


def _on_the_site(sent: Seen, now: Publication, twins: Twins, connection: Connection, agency_id: int) -> Iterator[Json]:
    if now.id != sent.id:
        yield _event("merged", f"merged into {now.id}", id=now.id)
    if not now.listed:
        yield _event("out of scope", "now out of scope")
    elif now.change != "vanished":
        if twins.file_as_spelled_now(sent.files[0]).key not in {file.key for file in now.files}:
            yield _event("moved", f"moved to {now.head.url}", url=now.head.url)
        if now.id == sent.id and not (are_among(sent.files, now.files) and are_among(now.files, sent.files)):
            yield _event("revised", "revised: its files have changed")
    elif sent.change != "vanished":
        there = publications.with_address(connection, agency_id, now.head.key)
        if successor := next((each for each in there if each.change != "vanished"), None):
            text = f"superseded at its address by {successor.id}: {successor.metadata.title or '(no title)'}"
            yield _event("superseded", text, id=successor.id)
        else:
            yield _event("vanished", "vanished from its address")
