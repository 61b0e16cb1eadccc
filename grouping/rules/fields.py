"""The fields that grouping rules can look at. A name, once released, keeps its meaning."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from urllib.parse import unquote

from grouping.divisions import Division, in_heading
from grouping.finding.sequences import continues
from grouping.model import ABSENT, Member, Proposal, repeated_labels
from grouping.traits import folded

_NEARLY_ALL = 0.75
_LARGE = ("volume", "part", "section")


@dataclass(frozen=True)
class Fields:
    proposal: Proposal

    def text(self, name: str) -> str:
        return "\n".join(each for each in TEXTS[name](self) if each)

    def number(self, name: str) -> float | None:
        return NUMBERS[name](self)

    @cached_property
    def files(self) -> list[Member]:
        return [member for member in self.proposal.divisions if member.scope != ABSENT]

    @cached_property
    def divisions(self) -> list[Division]:
        return [each for each in self.proposal.divisions.values() if each]

    @property
    def page(self) -> list[Member]:
        return [self.proposal.contents_page] if self.proposal.contents_page else []

    def of_kind(self, *kinds: str) -> dict[Member, Division]:
        return {member: each for member, each in self.proposal.divisions.items() if each and each.kind in kinds}

    def share(self, holds: Callable[[Member], object], among: Sequence[Member] | None = None) -> float | None:
        among = self.files if among is None else among
        return sum(bool(holds(member)) for member in among) / len(among) if among else None

    def shared(self, marks: Callable[[Member], Iterable[str]]) -> list[str]:
        counts = Counter(mark for member in self.files for mark in dict.fromkeys(marks(member)))
        return [mark for mark, count in counts.items() if count >= max(2, _NEARLY_ALL * len(self.files))]

    def running_heads(self) -> list[str]:
        """A head need not repeat its own title or number in its margins."""
        head = self.proposal.head
        found = self.shared(lambda each: (*each.traits.running_heads, *(sorted(each.names) if each is head else ())))
        return [mark for mark in found if any(mark in each.traits.running_heads for each in self.files)]

    def continuing_share(self) -> float | None:
        paged = [each for each in self.files if each.traits.last_page is not None]
        steps = [continues(*pair) for pair in pairwise(paged)]
        return sum(steps) / len(steps) if steps and 2 * len(paged) >= len(self.files) else None

    def volume_years(self) -> list[int]:
        return [each.year for each in self.of_kind(*_LARGE) if each.year and each.scope == "in"]


def _span(years: Sequence[int]) -> int | None:
    return max(years) - min(years) if years else None


def _title(member: Member) -> list[str]:
    return [folded(member.title)] if member.title and not in_heading(member.title) else []


TEXTS: dict[str, Callable[[Fields], Iterable[str | None]]] = {
    "found_by": lambda it: [it.proposal.found_by],
    "urls": lambda it: (unquote(each.url) for each in it.files),
    "titles": lambda it: (each.title for each in it.files),
    "formats": lambda it: dict.fromkeys(each.format for each in it.files),
    "labels": lambda it: (each.label for each in it.divisions),
    "link_texts": lambda it: it.proposal.link_texts,
    "page_url": lambda it: (unquote(each.url) for each in it.page),
    "page_title": lambda it: (each.title for each in it.page),
    "page_scope": lambda it: (each.scope for each in it.page),
    "head_title": lambda it: [it.proposal.head.title] if it.proposal.head else [],
    "stem": lambda it: [it.proposal.stem],
    "shared_running_head": Fields.running_heads,
    "shared_report_number": lambda it: it.shared(lambda each: map(folded, each.report_numbers)),
    "shared_title": lambda it: it.shared(_title),
}

NUMBERS: dict[str, Callable[[Fields], float | None]] = {
    "files": lambda it: len(it.files),
    "absent": lambda it: len(it.proposal.divisions) - len(it.files),
    "heads": lambda it: int(it.proposal.head is not None),
    "openers": lambda it: sum(each.opens_the_work for each in it.divisions),
    "numbered": lambda it: sum(each.number is not None for each in it.divisions),
    "chapters": lambda it: len(it.of_kind("chapter")),
    "repeated_labels": lambda it: repeated_labels(it.proposal.divisions),
    "first_volume": lambda it: min((each.number or 0 for each in it.of_kind(*_LARGE).values()), default=None),
    "volume_years": lambda it: len(set(it.volume_years())),
    "volume_year_span": lambda it: _span(it.volume_years()),
    "year_span": lambda it: _span([each.year for each in it.files if each.year]),
    "dates": lambda it: len({each.issued for each in it.files if each.issued and "-" in each.issued}),
    "languages": lambda it: len({each.language for each in it.files if each.language and each.scope == "in"}),
    "bylines": lambda it: len({each.authors for each in it.files if each.authors}),
    "report_numbers": lambda it: len({each.report_numbers[0] for each in it.files if each.report_numbers}),
    "accepted": lambda it: sum(each.accepted for each in it.files),
    "part_share": lambda it: it.share(lambda each: each.reads_as_part),
    "whole_share": lambda it: it.share(lambda each: each.scope == "in" and not each.reads_as_part),
    "whole_chapter_share": lambda it: it.share(
        lambda each: each.scope == "in" and not each.reads_as_part, list(it.of_kind("chapter"))
    ),
    "web_share": lambda it: it.share(lambda each: each.is_web_page),
    "continuing_share": Fields.continuing_share,
}
