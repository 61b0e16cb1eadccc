"""A whole document without its running heads and page numbers, as every finder of entities starts from it."""

from collections import Counter
from dataclasses import dataclass, replace

from engine.entities.mending import mended
from engine.entities.mending.heads import numbered_heads
from engine.reading.document import Document, Page
from engine.running_text import without_furniture


@dataclass(frozen=True, slots=True)
class Body:
    document: Document  # mended, and with its running heads
    pages: tuple[Page, ...]
    size: float  # of the type that most of the text is set in; 0 where the format has none
    heads: tuple[str, ...]  # the running heads and feet that were left out, each once


_latest: list[tuple[Document, Body]] = []  # one extractor after another asks for the same


def body_of(document: Document) -> Body:
    if not (_latest and _latest[0][0] is document):
        _latest[:] = [(document, _body(mended(document)))]
    return _latest[0][1]


def _body(document: Document) -> Body:
    lines, heads = without_furniture(document)
    numbered, missed = set(map(id, numbered_heads(document.pages))), list[str]()
    for kept in lines if numbered else ():
        missed += (line.text for line in kept if id(line) in numbered and not line.text.isdigit())
        kept[:] = (line for line in kept if id(line) not in numbered)
    pages = tuple(replace(page, lines=tuple(kept)) for page, kept in zip(document.pages, lines, strict=True))
    return Body(document, pages, _usual_size(pages), (*heads, *dict.fromkeys(missed)))


def _usual_size(pages: tuple[Page, ...]) -> float:
    letters: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            letters[round(line.size * 2) / 2] += len(line.text)
    return max(letters, key=letters.__getitem__, default=0.0)
