"""The contents note of a publication that comes in several files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pymarc import Field

from catalog_match.drafting.fields import field, phrase
from catalog_match.drafting.model import Candidate, Part

_NO_CONTENT = ("whole", "cover", "contents")
_MOST_PARTS = 200


def contents_note(candidate: Candidate) -> Iterator[Field]:
    """Only if every part has a label: a list of some would pass for the whole."""
    parts = candidate.volumes or [part for part in candidate.parts if part.kind not in _NO_CONTENT]
    labels = [phrase(part.label) for part in parts]
    numbered = [part for part in parts if part.number is not None]
    if len(numbered) > 1 and all(labels) and len(parts) <= _MOST_PARTS and not candidate.is_continuing:
        is_whole = is_complete(numbered) and not (candidate.missing or candidate.withdrawn)
        yield field("505", "0 " if is_whole else "1 ", ("a", " -- ".join(labels) + "." * is_whole))


def is_complete(parts: Sequence[Part]) -> bool:
    """Whether each kind is numbered from the first without a gap."""
    numbers = defaultdict(set)
    for part in parts:
        numbers[part.kind].add(part.number or 1)
    return bool(parts) and all(max(each) == len(each) for each in numbers.values())
