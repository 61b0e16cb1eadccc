"""The part of the queue that a person is going through."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import Depends
from fastapi import Query as Parameter

from govharvest.errors import WrongCall
from govharvest.reports.queue.index import FILTERS
from govharvest.reports.queue.rows import OPEN
from govharvest.reports.queue.searching import Query
from govharvest.review.rendering import address

_DEFAULTS = {"view": OPEN, "sort": "priority"}


def _parameter(description: str) -> Any:
    return Parameter(description=description, max_length=500)


@dataclass
class Browsed:
    view: Annotated[str, _parameter("open, accepted, rejected, catalogued, covered, matched or all.")] = OPEN
    q: Annotated[str, _parameter("Words of a field, an address or the text.")] = ""
    agency: Annotated[str, _parameter("Only this agency's.")] = ""
    verdict: Annotated[str, _parameter("Only this verdict.")] = ""
    change: Annotated[str, _parameter("new, same, revised, moved or vanished.")] = ""
    kind: Annotated[str, _parameter("Only this kind, such as report.")] = ""
    format: Annotated[str, _parameter("Only this format, such as pdf.")] = ""
    year: Annotated[str, _parameter("Only this year of publication.")] = ""
    sort: Annotated[str, _parameter("priority, title, year or found.")] = "priority"

    @property
    def query(self) -> Query:
        if self.year and not (self.year.isascii() and self.year.isdigit() and len(self.year) <= 4):
            raise WrongCall(f'"{self.year}" is no year.')
        filters = {name: getattr(self, name) for name in FILTERS} | {"year": int(self.year or 0)}
        return Query(self.view or OPEN, filters, self.q, self.sort or "priority")

    @property
    def is_narrowed(self) -> bool:
        return any(getattr(self, name) for name in ("q", *FILTERS))

    def at(self, path: str, **changes: object) -> str:
        """An address that keeps this part of the queue."""
        given = asdict(self) | changes
        return address(path, **{name: value for name, value in given.items() if value != _DEFAULTS.get(name)})


Browsing = Annotated[Browsed, Depends()]
