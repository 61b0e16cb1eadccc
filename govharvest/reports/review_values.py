"""Decisions on publications, and batches, as JSON values."""

from datetime import datetime

from govharvest.pipeline.reviewing.recording import Decided
from govharvest.reports.values import Json
from govharvest.workspace.batches import Batch
from govharvest.workspace.reviews import Review


def reviewed(review: Review) -> Json:
    return {
        "id": review.seen.id,
        "state": review.state,
        "record_as": review.record_as,
        "note": review.note,
        "by": review.made_by,
        "at": moment(review.made_at),
        "verdict": review.seen.verdict,
        "files": [{"url": file.url, "sha256": file.sha256} for file in review.seen.files],
        "reason": review.reason,
        "corrections": review.corrections,
        "covers_issues": review.run is not None,
        "covered_by": review.covered_by,
        "act": review.act,
        "undoes": review.undoes,
    }


def batched(batch: Batch) -> Json:
    return {
        "name": batch.name,
        "for": batch.recipient,
        "publications": batch.size,
        "options": batch.options,
        "by": batch.made_by,
        "at": moment(batch.made_at),
        "withdrawn": batch.withdrawn_at and {"by": batch.withdrawn_by, "at": moment(batch.withdrawn_at)},
    }


def moment(time: datetime) -> str:
    return time.isoformat(timespec="seconds")


def logged(review: Review) -> Json:
    return {"title": review.seen.title, **reviewed(review), "origin": review.origin}


def decided(each: Decided) -> Json:
    """What an action has left of a publication."""
    now = each.after
    about = {"id": now.stored.id, "title": now.publication.metadata.title}
    return reviewed(each.review) | about | {"recorded": each.is_new, "version": now.version}
