"""One work in several formats: a PDF beside its Word original, its PostScript copy, its ZIP file or its web page."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from urllib.parse import urlsplit

from rapidfuzz import fuzz

from engine.reading.formats import WORD_PROCESSING
from grouping.model import Member, Target
from grouping.sketches import resemblance
from grouping.traits import folded

# The best to describe a work from come first. Slides, tables and recordings that bear a report's name are other works.
_FORMATS = ("pdf", *WORD_PROCESSING, "epub", "image", "text", "postscript", "wordperfect", "word95")
_LEAST_UNDER_ONE_NAME = 0.15  # five pages at each end are not the same stretch of text in two formats
_LEAST_UNDER_ONE_TITLE = 0.5
_SAME_TITLE = 95
_BESIDE_A_TITLE = re.compile(r"#(?: (?:[a-z]+ )?(?:chg|change|rev|revision) \d+(?: [a-z]+){0,2})?")
_MOST_COMPARED = 12  # more files than this under one title are a serial's issues


def renditions(members: Iterable[Member], placed: Container[str]) -> dict[Member, list[Member]]:
    """Each work that comes in more than one format: its best file, with the others.

    A file whose content a person has `placed` is set aside for no other.
    """
    alike: dict[tuple[object, ...], list[Member]] = defaultdict(list)
    works: dict[Member, list[Member]] = {}
    for member in sorted((each for each in members if each.format in _FORMATS), key=_preference):
        marks = list(_marks(member))
        earlier = () if member.content in placed else _sharing(marks, alike)
        if best := next((each for each in earlier if _renders(member, each, works.get(each, []))), None):
            works.setdefault(best, []).append(member)
        else:
            for mark in marks:
                alike[mark].append(member)
    return works


def web_renditions(members: Sequence[Member]) -> dict[Member, list[Member]]:
    """Each web page that has the name or title of a document, and much the same text, with such documents."""
    alike: dict[tuple[object, ...], list[Member]] = defaultdict(list)
    for member in members:
        for mark in _marks(member) if member.format in _FORMATS and not member.traits.unread else ():
            alike[mark].append(member)
    pages = (each for each in members if each.is_web_page and each.accepted)
    found = ((page, [each for each in _sharing(_marks(page), alike) if _renders(page, each, [])]) for page in pages)
    return {page: documents for page, documents in found if documents}


def namesakes(page: Member, targets: Sequence[Target]) -> list[Member]:
    """The documents that a page links to, and whose title it bears. A book may offer its PDF in its menu."""
    offered = (each.member for each in targets if not each.link.navigation or page.accepted)
    documents = dict.fromkeys(each for each in offered if not each.is_web_page)
    # A file that was not read may have its title from this very page, and cannot be shown to be the page's text.
    known = (each for each in documents if not (each.traits.unread and page.accepted))
    return [each for each in known if each.title and page.title and _is_named_by(each, page.title)]


def _is_named_by(document: Member, heading: str) -> bool:
    """The page about a document often puts its number before its title: "Order 12A, Chg 1: Moorings"."""
    title, heading = folded(document.title or ""), folded(heading)
    before, found, after = heading.partition(title)
    for number in map(folded, document.report_numbers) if found else ():
        if _BESIDE_A_TITLE.fullmatch(" ".join(f"{before} {after}".replace(number, "#", 1).split())):
            return True
    return _same_title(title, heading)


def _same_title(one: str, other: str) -> bool:
    numbers = [[word for word in title.split() if word.isdigit()] for title in (one, other)]
    return numbers[0] == numbers[1] and fuzz.ratio(one, other) >= _SAME_TITLE


def _sharing(marks: Iterable[tuple[object, ...]], alike: Mapping[tuple[object, ...], list[Member]]) -> Iterator[Member]:
    return (each for mark in marks if len(bearers := alike.get(mark, ())) <= _MOST_COMPARED for each in bearers)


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
    return member.address, urlsplit(member.key).query


def _renders(member: Member, best: Member, others: list[Member]) -> bool:
    if any((each.format, each.traits.zipped) == (member.format, member.traits.zipped) for each in (best, *others)):
        return False
    one_name = _name(member) == _name(best)
    if member.traits.unread or best.traits.unread:
        return one_name
    return resemblance(member.sketch, best.sketch) >= (_LEAST_UNDER_ONE_NAME if one_name else _LEAST_UNDER_ONE_TITLE)
