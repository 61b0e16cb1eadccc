"""One work in several formats: a PDF beside its Word original, its PostScript copy or its ZIP file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from engine.reading.formats import WORD_PROCESSING
from grouping.divisions import in_address
from grouping.model import Member
from grouping.sketches import resemblance
from grouping.traits import folded

# The best to describe a work from come first. Slides, tables and recordings that bear a report's name are other works.
_FORMATS = ("pdf", *WORD_PROCESSING, "epub", "image", "text", "postscript", "wordperfect", "word95")
_LEAST_UNDER_ONE_NAME = 0.15  # five pages at each end are not the same stretch of text in two formats
_LEAST_UNDER_ONE_TITLE = 0.5
_MOST_COMPARED = 12  # more files than this under one title are a serial's issues


def renditions(members: Iterable[Member]) -> dict[Member, list[Member]]:
    """Each work that comes in more than one format: its best file, with the others."""
    alike: dict[tuple[object, ...], list[Member]] = defaultdict(list)
    works: dict[Member, list[Member]] = {}
    for member in sorted((each for each in members if each.format in _FORMATS), key=_preference):
        marks = list(_marks(member))
        earlier = (each for mark in marks if len(alike[mark]) <= _MOST_COMPARED for each in alike[mark])
        if best := next((each for each in earlier if _renders(member, each, works.get(each, []))), None):
            works.setdefault(best, []).append(member)
        else:
            for mark in marks:
                alike[mark].append(member)
    return works


def _preference(member: Member) -> tuple[object, ...]:
    traits = member.traits
    rank = _FORMATS.index(member.format)
    return member.scope != "special", traits.unread, not member.accepted, traits.zipped, rank, member.key


def _marks(member: Member) -> Iterator[tuple[object, ...]]:
    yield _name(member)
    if member.title:
        yield folded(member.title), member.year, member.report_numbers, member.traits.division


def _name(member: Member) -> tuple[object, ...]:
    """Without its extension. The query counts, as one script may serve every file."""
    return in_address(member.key), urlsplit(member.key).query


def _renders(member: Member, best: Member, others: list[Member]) -> bool:
    if any((each.format, each.traits.zipped) == (member.format, member.traits.zipped) for each in (best, *others)):
        return False
    one_name = _name(member) == _name(best)
    if member.traits.unread or best.traits.unread:
        return one_name
    return resemblance(member.sketch, best.sketch) >= (_LEAST_UNDER_ONE_NAME if one_name else _LEAST_UNDER_ONE_TITLE)
