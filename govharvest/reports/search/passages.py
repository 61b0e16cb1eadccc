"""The result of an extractor, cut into the passages that a search finds."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from engine.entities.model import Algorithms, Figures, Header, References, Sections, Tables
from engine.plain import from_plain

LONGEST = 4000  # characters; a longer passage is cut into several, which overlap so that no phrase is lost
_OVERLAP = 500
_LONGEST_LABEL = 200
_UNFIT = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")  # control characters mark the words of a snippet


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    label: str | None = None
    section: str | None = None
    page: int | None = None
    item: int | None = None  # its place, from 1, among the document's references, figures, tables or algorithms
    image: str | None = None


def passages_of(extractor: str, result: Any) -> Iterator[Passage]:
    for each in _BUILT_IN.get(extractor, _of_a_plug_in)(result):
        label, section = (name and _fit(name)[:_LONGEST_LABEL] for name in (each.label, each.section))
        yield from (replace(each, text=text, label=label, section=section) for text in _cut(_fit(each.text)))


def _header(result: Any) -> Iterator[Passage]:
    header = from_plain(Header, result)
    source = header.venue, header.year and str(header.year), header.doi
    people = "; ".join(header.authors), *header.affiliations, *header.emails
    fields = header.title, header.subtitle, *people, *source, header.abstract, "; ".join(header.keywords)
    yield Passage(_joined(fields, " · "))


def _sections(result: Any) -> Iterator[Passage]:
    """What a section has on one page is one passage, so that the words need not share a paragraph."""
    for section in from_plain(Sections, result):
        name = _joined((section.number, section.heading)) or None
        texts = [(section.page, section.heading), *((each.page, each.text) for each in section.paragraphs)]
        for page, own in groupby(texts, lambda each: each[0]):
            yield Passage(_joined(text for _, text in own), section=name, page=page)


def _references(result: Any) -> Iterator[Passage]:
    for item, each in enumerate(from_plain(References, result), 1):
        yield Passage(each.text, each.label, page=each.page, item=item)


def _figures(result: Any) -> Iterator[Passage]:
    for item, each in enumerate(from_plain(Figures, result), 1):
        text = _joined((each.label, each.caption, *(one.sentence for one in each.mentions)), " · ")
        yield Passage(text, each.label, page=each.page, item=item, image=each.image)


def _tables(result: Any) -> Iterator[Passage]:
    for item, each in enumerate(from_plain(Tables, result), 1):
        rows = (_joined(row, " | ") for row in each.cells)
        text = _joined((each.label, each.caption, *rows, *(one.sentence for one in each.mentions)), " · ")
        yield Passage(text, each.label, page=each.page, item=item)


def _algorithms(result: Any) -> Iterator[Passage]:
    for item, each in enumerate(from_plain(Algorithms, result), 1):
        text = _joined((each.label, each.caption, *each.lines, *(one.sentence for one in each.mentions)), " · ")
        yield Passage(text, each.label, page=each.page, item=item)


def _of_a_plug_in(result: Any) -> Iterator[Passage]:
    """Each item of a list, or each value of an object, with the `label` and `page` that it may have."""
    if isinstance(result, dict) and result.keys() == {"passed", "reasons"}:  # a filter's ruling
        return
    for key, value in result.items() if isinstance(result, dict) else [(None, result)]:
        items = value if isinstance(value, list) and any(isinstance(each, dict) for each in value) else [value]
        for each in items:
            label, page = (each.get("label"), each.get("page")) if isinstance(each, dict) else (None, None)
            is_page = type(page) is int and 0 < page < 10**7
            text = _joined((key if isinstance(each, str) else None, *_texts(each)), " · ")
            yield Passage(text, label if isinstance(label, str) else key, page=page if is_page else None)


def _texts(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        if isinstance(each := waiting.pop(), str):
            yield each
        elif isinstance(each, list | dict):
            waiting += reversed(each.values() if isinstance(each, dict) else each)


def _joined(texts: Iterable[str | int | None], between: str = " ") -> str:
    return between.join(str(each) for each in texts if each)


def _fit(text: str) -> str:
    return " ".join(_UNFIT.sub(" ", text).split())


def _cut(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > LONGEST + _OVERLAP:
        end = _space_before(text, start + LONGEST)
        yield text[start:end].strip()
        start = _space_before(text, end - _OVERLAP)
    if text:
        yield text[start:].strip()


def _space_before(text: str, place: int) -> int:
    return found if (found := text.rfind(" ", place - _OVERLAP, place)) > 0 else place


_BUILT_IN: dict[str, Callable[[Any], Iterator[Passage]]] = {
    "sections": _sections,
    "header": _header,
    "references": _references,
    "figures": _figures,
    "tables": _tables,
    "algorithms": _algorithms,
}
BUILT_IN = tuple(_BUILT_IN)
