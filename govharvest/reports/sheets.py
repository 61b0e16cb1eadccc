"""CSV that a spreadsheet opens as it is, and in which harvested text stays text."""

import codecs
import csv
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

_MOST_IN_A_CELL = 32_000  # Excel's limit is 32,767, and it spills the rest into the next row


def write_sheet(columns: Sequence[str], rows: Iterable[Mapping[str, object]], out: BinaryIO) -> None:
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out, "replace"))
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    text = " ".join(text.split())
    text = text if len(text) <= _MOST_IN_A_CELL else text[:_MOST_IN_A_CELL] + "…"
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text  # or a spreadsheet would run it
