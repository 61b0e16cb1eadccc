"""How far a list has been read, which each step carries as its state."""

import hashlib
import json
from dataclasses import astuple, dataclass, replace

from crawler.model import Link
from crawler.recipes.model import Results, Step
from crawler.recipes.reading import Unreadable

UNFITTING = "the stored request does not fit the recipe, which may have changed"
_REMEMBERED = 8


@dataclass(frozen=True, slots=True)
class Counting:
    """A page number or an offset."""

    field: str
    start: int
    step: int | None  # None: by the number of items on the page


@dataclass(frozen=True, slots=True)
class Progress:
    page: int = 1
    position: int = 0  # the page number or offset that was sent
    seen: str = ""  # digests of earlier pages or tokens, with spaces between
    listed: str = ""  # the same, of each link of the page before

    @classmethod
    def of(cls, step: Step) -> "Progress":
        try:
            page, position, seen, listed = json.loads(step.state)
            return cls(int(page), int(position), str(seen), str(listed))
        except (ValueError, TypeError):
            raise Unreadable(UNFITTING) from None

    @property
    def state(self) -> str:
        return json.dumps(astuple(self))

    def has_seen(self, mark: str) -> bool:
        return mark in self.seen.split()

    def turned(self, mark: str, step: int = 0, listed: str = "") -> "Progress":
        """The first mark is always kept: past their last page, some servers start again."""
        marks = [*self.seen.split(), mark]
        del marks[1:-_REMEMBERED]
        return Progress(self.page + 1, self.position + step, " ".join(marks), listed)


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def go_on(links: tuple[Link, ...], step: Step, progress: Progress, max_pages: int, problem: str | None) -> Results:
    """`step` and `progress` are those of the next page."""
    if progress.page > max_pages:
        limit = f"the list was stopped at max_pages ({max_pages:,}), and may go on"
        return Results(links, problem=f"{problem}; {limit}" if problem else limit)
    return Results(links, (replace(step, state=progress.state),), problem)
