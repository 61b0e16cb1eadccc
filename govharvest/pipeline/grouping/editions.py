"""Whether the file that is at an address now is a correction of the one that was there, or a new edition."""

from govharvest.workspace.publications import Publication
from govharvest.workspace.results import Assessment
from grouping.sketches import resemblance
from grouping.traits import folded

Described = Publication | Assessment
# Sketches are of the first and last pages, so a file that loses its last five keeps only about a third of its own.
_LEAST_RESEMBLANCE = (0.5, 0.2, 0)  # with neither a report number nor a month, with one, and with both


def statements_of(file: Described) -> tuple[str, ...]:
    """What a file says of itself. A web page's date is often just that of its last edit."""
    said = file.metadata
    dates = () if file.format == "html" else (str(said.year), said.date)
    statements = said.title, said.subtitle, said.edition, *dates, *sorted(said.report_numbers)
    return tuple(folded(each or "") for each in statements)


def is_same_edition(statements: tuple[str, ...], sketch: str, now: Described) -> bool:
    has_month = now.format != "html" and "-" in (now.metadata.issued or "")
    least = _LEAST_RESEMBLANCE[has_month + bool(now.metadata.report_numbers)]
    return statements == statements_of(now) and resemblance(sketch, now.sketch) >= least
