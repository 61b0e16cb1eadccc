"""A whole document without its running heads and page numbers, as every finder of entities starts from it."""

from collections import Counter
from dataclasses import dataclass, replace

from engine.entities.mending import mended
from engine.entities.mending.heads import numbered_heads
from engine.entities.remembering import for_the_latest
from engine.reading.document import Document, Page
from engine.running_text import without_furniture


@dataclass(frozen=True, slots=True)
class Body:
    document: Document  # mended, and with its running heads
    pages: tuple[Page, ...]
    size: float  # of the type that most of the text is set in; 0 where the format has none
    heads: tuple[str, ...]  # the running heads and feet that were left out, each once


@for_the_latest
def body_of(read: Document) -> Body:
    document = mended(read)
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
