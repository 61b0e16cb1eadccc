"""Batches: making one, downloading it, what has happened to it since, and withdrawing it."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from govharvest.errors import WrongCall
from govharvest.pipeline.progress import Progress
from govharvest.reports import batching, cautions
from govharvest.reports.fates import fates
from govharvest.reports.orders import Order
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.answers import Onward, Page, in_background, onward, show, show_page
from govharvest.review.batching import BatchId, OtherEncoding, OtherFormat, Wanted, download
from govharvest.review.desk import AtDesk
from govharvest.review.paging import Offset
from govharvest.workspace.folder import Workspace

router = APIRouter(prefix="/batches")
_ON_A_PAGE = 50


@router.get("")
def batches(request: Request, desk: AtDesk, _: Reader, offset: Offset = 0) -> Response:
    return show_page(request, _list(desk.workspace, Wanted(), offset=offset))


@router.post("")
def make(request: Request, desk: AtDesk, person: Cataloguer, wanted: Annotated[Wanted, Form()]) -> Response:
    try:
        name, order = wanted.checked(desk.workspace)
    except WrongCall as error:
        return show_page(request, _list(desk.workspace, wanted, error))
    return in_background(request, "Making the batch", partial(_make, desk.workspace, wanted, name, order, person.name))


@router.get("/{batch_id}")
def batch(request: Request, desk: AtDesk, _: Reader, batch_id: BatchId, offset: Offset = 0) -> Response:
    found = batching.by_id(desk.workspace, batch_id)
    lines = list(fates(desk.workspace, found, range(offset, offset + _ON_A_PAGE)))
    return show(request, "batch.html", batch=found, lines=lines, offset=offset, step=_ON_A_PAGE)


@router.get("/{batch_id}/download")
def file(
    desk: AtDesk, _: Reader, batch_id: BatchId, format: OtherFormat = "", encoding: OtherEncoding = ""
) -> Response:
    return download(desk.workspace, batch_id, format, encoding)


@router.post("/{batch_id}/withdraw")
def withdraw(request: Request, desk: AtDesk, person: Cataloguer, batch_id: BatchId) -> Response:
    found = batching.withdraw(desk.workspace, batching.by_id(desk.workspace, batch_id), person.name)
    return onward(request, "/batches", f"“{found.name}” is withdrawn, so its publications and its name are free again.")


def _list(workspace: Workspace, wanted: Wanted, fault: WrongCall | None = None, offset: int = 0) -> Page:
    made = batching.latest_first(workspace)
    context = {
        "batches": made[offset : offset + _ON_A_PAGE],
        "total": len(made),
        "offset": offset,
        "step": _ON_A_PAGE,
        "agencies": [each.name for each in workspace.agencies()],
        "wanted": wanted,
        "fault": fault,
    }
    return Page("batches.html", context, 400 if fault else 200)


def _make(workspace: Workspace, wanted: Wanted, name: str, order: Order, by: str, progress: Progress) -> Page | Onward:
    try:
        with progress.stage("Drafting the records"):
            made, is_new = batching.obtain(workspace, name, order, by)
    except WrongCall as error:
        return _list(workspace, wanted, error)
    if made is None:
        return _list(workspace, wanted, wanted.nothing_new)
    notice = "The batch is made." if is_new else "A batch of this name was made before, and a batch never changes."
    return Onward(f"/batches/{made.id}", [notice, *cautions.before_export(workspace, order)])
