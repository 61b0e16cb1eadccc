"""The time and the failures of each extractor in a batch."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from engine.entities.reading import PAGES_NOT_READ
from engine.extractors.outcomes import Outcome
from engine.reading import ocr


@dataclass
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    cached: int = 0
    seconds: float = 0.0  # of this batch's own work
    reasons: Counter[str] = field(default_factory=Counter)  # of its failures


class Tallies:
    def __init__(self, names: Iterable[str]) -> None:
        self.of = {name: Tally() for name in names}
        self.files = self.unreadable = 0
        self.lacks_tesseract = False

    def add(self, outcomes: Mapping[str, Outcome], cached: Collection[str], *, is_unreadable: bool) -> None:
        self.files += 1
        self.unreadable += is_unreadable
        self.lacks_tesseract |= any(each.reason in (ocr.MISSING, PAGES_NOT_READ) for each in outcomes.values())
        for name, outcome in outcomes.items():
            tally = self.of[name]
            tally.statuses[outcome.status] += 1
            tally.cached += name in cached
            tally.seconds += 0 if name in cached else outcome.seconds
            if outcome.status == "failed":
                tally.reasons[outcome.reason or ""] += 1
