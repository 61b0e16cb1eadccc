"""Batches as the API gives them. It knows one by its id, since a withdrawn batch's name can be used again."""

from collections.abc import Iterable

from govharvest.reports.fates import fates
from govharvest.reports.review_values import batched
from govharvest.reports.values import Json
from govharvest.workspace.batches import Batch
from govharvest.workspace.folder import Workspace


def line(batch: Batch) -> Json:
    return {"id": batch.id} | batched(batch)


def made(batch: Batch, cautions: Iterable[str], *, is_new: bool) -> Json:
    return line(batch) | {"recorded": is_new, "notices": list(cautions)}


def shown(workspace: Workspace, batch: Batch, offset: int, limit: int) -> Json:
    return line(batch) | {"entries": list(fates(workspace, batch, range(offset, offset + limit)))}
