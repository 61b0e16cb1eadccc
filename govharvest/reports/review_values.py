"""Decisions on publications, and batches, as JSON values."""

from datetime import datetime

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
