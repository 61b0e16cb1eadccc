"""From a sample of a site to the size of its sections."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean

from crawler.bounds import section_of
from crawler.model import Link, Role
from crawler.steering.ranking import looks_like_document
from govharvest.workspace.samples import Met

_ENDLESS = 0.9  # new pages for each page read; nearer to 1, the sum of the series says nothing


@dataclass(frozen=True, slots=True)
class Estimate:
    section: str
    sampled: int
    seen: int  # in links and sitemaps
    addresses: int
    documents: int  # those of the addresses that look like PDF or Office files
    seconds: float
    bytes: int
    is_complete: bool
    is_open_ended: bool


@dataclass
class _Part:
    """The documents of a section, or all else in it."""

    seen: int = 0
    tried: list[Met] = field(default_factory=list)
    expected: float = 0  # besides those seen
    is_open_ended: bool = False


_Name = tuple[str, bool]  # a section, and whether its documents are meant


def estimate(addresses: Iterable[Met], least_gap: float, overhead_bytes: float) -> list[Estimate]:
    """The slowest first. `overhead_bytes` is what an address takes on disk besides its body."""
    parts: dict[_Name, _Part] = defaultdict(_Part)
    finds: dict[str, Counter[_Name]] = defaultdict(Counter)
    times: dict[str, list[datetime]] = defaultdict(list)
    for each in addresses:
        name = section_of(each.url), looks_like_document(Link(each.url, each.key))
        parts[name].seen += 1
        if each.found_on:
            finds[each.found_on][name] += 1
        if each.tried_at:
            parts[name].tried.append(each)
            times[_host(name[0])] += [each.tried_at] if each.was_requested else []
    for name in list(parts):
        _extrapolate(name, parts, finds)
    sections = {section: [(parts[section, each], each) for each in (False, True)] for section, _ in list(parts)}
    usual = {
        kind: _mean_bytes(one for name in parts if name[1] == kind for one in parts[name].tried) for kind in (0, 1)
    }
    found = (
        _of_section(section, own, _gap(times[_host(section)], least_gap), usual, overhead_bytes)
        for section, own in sections.items()
    )
    return sorted(found, key=lambda each: (-each.seconds, each.section))


def longest_time(estimates: Iterable[Estimate]) -> float:
    by_host: dict[str, float] = defaultdict(float)
    for each in estimates:
        by_host[_host(each.section)] += each.seconds
    return max(by_host.values(), default=0)


def _extrapolate(name: _Name, parts: dict[_Name, _Part], finds: dict[str, Counter[_Name]]) -> None:
    """Its unread pages are taken to find as much that is new as the later half of those read did, and so on."""
    part = parts[name]
    read = [each for each in part.tried if each.role == Role.LINK]
    if not (waiting := part.seen - len(part.tried)) or not read:
        part.is_open_ended |= bool(waiting) and not name[1]
        return
    later = read[len(read) // 2 :]
    found = sum((finds[each.key] for each in later if each.key in finds), Counter[_Name]())
    growth = found[name] / len(later)
    unread = waiting if growth >= _ENDLESS else waiting / (1 - growth)
    for target, count in found.items():
        parts[target].expected += unread * count / len(later)
        parts[target].is_open_ended |= growth >= _ENDLESS


def _of_section(
    section: str, own: list[tuple[_Part, bool]], gap: float, usual_bytes: dict[int, float], overhead_bytes: float
) -> Estimate:
    sampled, seen = sum(len(part.tried) for part, _ in own), sum(part.seen for part, _ in own)
    addresses = seen + sum(part.expected for part, _ in own)
    documents = sum(part.seen + part.expected for part, is_documents in own if is_documents)
    size = sum(
        (part.seen + part.expected) * (overhead_bytes + (_mean_bytes(part.tried) if part.tried else usual_bytes[kind]))
        for part, kind in own
    )
    asked = [each.was_requested for part, _ in own for each in part.tried]  # what robots.txt forbids takes no time
    seconds = addresses * gap * (fmean(asked) if asked else 1)
    state = sampled == addresses, any(part.is_open_ended for part, _ in own)
    return Estimate(section, sampled, seen, round(addresses), round(documents), round(seconds, 1), round(size), *state)


def _gap(times: list[datetime], least: float) -> float:
    """As measured, so that it has the site's Crawl-delay and its slowness in it."""
    return max(least, (times[-1] - times[0]).total_seconds() / (len(times) - 1)) if len(times) > 1 else least


def _mean_bytes(tried: Iterable[Met]) -> float:
    return fmean([each.stored_bytes for each in tried] or [0])


def _host(section: str) -> str:
    return section.partition("/")[0]
