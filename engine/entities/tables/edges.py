"""pdfplumber's table finder, given our edges. It is imported late, since it brings pdfminer with it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from engine.reading.document import Box

_SNAP = 1.2  # points between edges that lie on one line


class Rule(NamedTuple):
    """A horizontal rule is at a height, and runs from left to right; a vertical one runs down."""

    at: float
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    def shared(self, start: float, end: float) -> float:
        return min(self.end, end) - max(self.start, start)


def merged(rules: Iterable[Rule], gap: float) -> list[Rule]:
    """Those that continue one another become one. They run one way, and come back sorted."""
    from pdfplumber.table import merge_edges

    edges = merge_edges([_horizontal(rule) for rule in set(rules)], 0, _SNAP, gap, gap)
    return sorted(Rule(round(edge["top"], 2), edge["x0"], edge["x1"]) for edge in edges)


def enclosed(horizontal: Iterable[Rule], vertical: Iterable[Rule]) -> list[Box]:
    """The cells that the rules make. Its time is quadratic in their crossings, so give it a few rows at once."""
    from pdfplumber.table import edges_to_intersections, intersections_to_cells

    edges = [*map(_horizontal, horizontal), *map(_vertical, vertical)]
    return intersections_to_cells(edges_to_intersections(edges, 0, 0))


def _horizontal(rule: Rule) -> dict[str, Any]:
    at, start, end = rule
    return {"orientation": "h", "top": at, "bottom": at, "x0": start, "x1": end, "width": end - start}


def _vertical(rule: Rule) -> dict[str, Any]:
    at, start, end = rule
    return {"orientation": "v", "x0": at, "x1": at, "top": start, "bottom": end, "height": end - start}
