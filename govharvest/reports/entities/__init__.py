"""What the extractors found, as JSON values and as files."""

import io
from collections.abc import Iterable

from govharvest.reports.sheets import write_grid


def table_csv(cells: Iterable[Iterable[str]]) -> bytes:
    write_grid(cells, out := io.BytesIO())
    return out.getvalue()
