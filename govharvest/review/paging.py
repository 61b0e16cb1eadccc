"""How every list is asked for. One of the API has `items`, and `total` or `next` or both."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Query

from govharvest.reports.values import Json

Offset = Annotated[int, Query(ge=0, le=10**9, description="How many to pass over.")]
Limit = Annotated[int, Query(ge=1, le=500, description="The most to give.")]


def paged(whole: Sequence[Json], offset: int, limit: int) -> Json:
    return {"total": len(whole), "items": whole[offset : offset + limit]}
