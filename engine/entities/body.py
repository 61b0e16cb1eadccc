"""A whole document without its running heads and page numbers, as every finder of entities starts from it."""

from collections import Counter
from dataclasses import dataclass, replace

from engine.reading.document import Document, Page
from engine.running_text import without_furniture


@dataclass(frozen=True, slots=True)
class Body:
    document: Document
    pages: tuple[Page, ...]
    size: float  # of the type that most of the text is set in; 0 where the format has none
    heads: tuple[str, ...]  # the running heads and feet that were left out, each once


_latest: list[Body] = []  # one extractor after another asks for the same


def body_of(document: Document) -> Body:
    if not (_latest and _latest[0].document is document):
        lines, heads = without_furniture(document)
        pages = tuple(replace(page, lines=tuple(kept)) for page, kept in zip(document.pages, lines, strict=True))
        _latest[:] = [Body(document, pages, _usual_size(pages), heads)]
    return _latest[0]


def _usual_size(pages: tuple[Page, ...]) -> float:
    letters: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            letters[round(line.size * 2) / 2] += len(line.text)
    return max(letters, key=letters.__getitem__, default=0.0)
