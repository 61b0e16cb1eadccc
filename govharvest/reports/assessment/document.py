"""The assessment as one HTML file, which needs nothing beside it."""

from collections.abc import Sequence
from typing import BinaryIO

from govharvest.reports.assessment.words import NAMES
from govharvest.reports.templating import environment
from govharvest.reports.values import Json

_MOST_COLUMNS, _FEWEST_COLUMNS = 40, 10


def write_document(found: Json, out: BinaryIO) -> None:
    template = environment().get_template("assessment/report.html")
    out.write(template.render(FOR_TEMPLATES, found=found, link=lambda *_path, **_query: None).encode(errors="replace"))


def _year_columns(years: Sequence[Json]) -> list[Json]:
    """Every year of the latest decades, even an empty one, and then all that is earlier as one, in front."""
    known = {row["year"]: row for row in years if row["year"] is not None}
    if not known:
        return []
    last = max(known)
    first = min(max(min(known), last - _MOST_COLUMNS + 1), last - _FEWEST_COLUMNS + 1)
    columns = [known.get(year, {"year": year, "publications": 0, "candidates": 0}) for year in range(first, last + 1)]
    if earlier := [row for year, row in known.items() if year < first]:
        sums = {key: sum(row[key] for row in earlier) for key in ("publications", "candidates")}
        columns.insert(0, {"year": f"Before {first}"} | sums)
    return columns


# The shared macros also need `link`, which gives the address of a list, or None where there is no list to go to.
FOR_TEMPLATES = {"names": NAMES, "year_columns": _year_columns}
