"""Named exports, each of which holds only what no earlier one has."""

from fastapi import APIRouter, Response
from pydantic import BaseModel

from govharvest.reports import batch_values, batching, cautions
from govharvest.reports.values import Json
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.batching import BatchId, OtherEncoding, OtherFormat, Wanted, download
from govharvest.review.desk import AtDesk
from govharvest.review.paging import Limit, Offset, paged

router = APIRouter(prefix="/batches", tags=["Batches"])


class Withdrawal(BaseModel, extra="forbid"):
    """An empty object."""


@router.get("")
def list_batches(desk: AtDesk, _: Reader, offset: Offset = 0, limit: Limit = 100) -> Json:
    """The latest first, each with its `id` and the keys of `batches list`."""
    return paged(list(map(batch_values.line, batching.latest_first(desk.workspace))), offset, limit)


@router.post("")
def make_batch(desk: AtDesk, person: Cataloguer, wanted: Wanted) -> Json:
    """Make a batch of what no earlier one holds, and answer once it is saved, with any `notices`.

    The same name and options give the same batch again, with `recorded` false. If it would be empty, it is refused.
    """
    name, order = wanted.checked(desk.workspace)
    batch, is_new = batching.obtain(desk.workspace, name, order, person.name)
    if batch is None:
        raise wanted.nothing_new
    return batch_values.made(batch, cautions.before_export(desk.workspace, order), is_new=is_new)


@router.get("/{batch_id}")
def show_batch(desk: AtDesk, _: Reader, batch_id: BatchId, offset: Offset = 0, limit: Limit = 100) -> Json:
    """A batch with its `entries`: the lines of `batches show`, which tell what has happened to each since."""
    return batch_values.shown(desk.workspace, batching.by_id(desk.workspace, batch_id), offset, limit)


@router.get("/{batch_id}/download", response_class=Response)
def download_batch(
    desk: AtDesk, _: Reader, batch_id: BatchId, format: OtherFormat = "", encoding: OtherEncoding = ""
) -> Response:
    """The batch's file, or its records as they were then in another format. A split batch comes as a ZIP file."""
    return download(desk.workspace, batch_id, format, encoding)


@router.post("/{batch_id}/withdraw")
def withdraw_batch(desk: AtDesk, person: Cataloguer, batch_id: BatchId, _: Withdrawal) -> Json:
    """Take back a batch that was never sent, so that its publications and its name are free again."""
    return batch_values.line(batching.withdraw(desk.workspace, batching.by_id(desk.workspace, batch_id), person.name))
