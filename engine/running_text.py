"""A document's text as its author wrote it: without what the layout added, so that a reflow changes nothing."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from engine.metadata.values.hyphenation import unbroken
from engine.reading.document import Document, Line, Page

_MARGIN = 0.13  # of the page's height
_OUTERMOST = 2  # lines at each end, where they have no boxes
_LONGEST_HEAD = 200
_LINES_AT_ONCE = 200  # mending hyphens takes quadratic time, and a text file is one page
_NUMBER = re.compile(r"\d+|\b[ivx]+\b")
_PAGE_NUMBER = re.compile(
    r"(?!(?:19|20)\d\d\.$)\W*(?:(?:page|página) )?(?:[a-z]{1,2}-)?(?:\d{1,4}|[ivx]+)(?: (?:of|de) \d+)?\W*", re.I
)
_BROKEN_OFF = re.compile(r"[^\W\d_]-$")
# A sign belongs to its number: "-5", "<5" and "5%" are not "5".
_CORE = re.compile(r"(?:[-+<>≤≥$.](?=\d))?[^\W_](?:.*[^\W_])?%?|^[<>≤≥=]$")
_INNER_HYPHEN = re.compile(r"(?<=[^\W\d_])-(?=[^\W\d_])")
_PLAIN = str.maketrans("‘’“”‐‑–−", "''\"\"----")
_LEADERS = re.compile(r"\.{4,}|_{4,}")


@dataclass(frozen=True, slots=True)
class RunningText:
    """The first three have an item for each word."""

    words: list[str]  # as printed, with their punctuation
    keys: list[str]  # as compared: without case, hyphens, and the punctuation around them
    pages: list[int]
    heads: tuple[str, ...]  # the running heads and feet that were left out, each once


def running_text(document: Document) -> RunningText:
    words, keys, pages = list[str](), list[str](), list[int]()
    (bodies, heads), known = without_furniture(document), dict[str, str]()
    for page, body in zip(document.pages, bodies, strict=True):
        lines = [line.text for line in body]
        for start in range(0, len(lines), _LINES_AT_ONCE):
            printed = _LEADERS.sub(" ", unbroken(lines[start : start + _LINES_AT_ONCE])).replace("—", "— ").split()
            if printed and words and _BROKEN_OFF.search(words[-1]):
                words[-1] += printed.pop(0)
                keys[-1] = _key(words[-1])
            for word in printed:
                if (key := known.get(word)) is None:
                    key = known[word] = _key(word)
                if key:
                    words.append(word)
                    keys.append(key)
                    pages.append(page.number)
    return RunningText(words, keys, pages, heads)


def without_furniture(document: Document) -> tuple[list[list[Line]], tuple[str, ...]]:
    """The lines of each page but its number and its running heads and feet; and those heads and feet, each once."""
    heads = _running_heads(document)
    return [_body(page, heads, paged=len(document.pages) > 1) for page in document.pages], tuple(heads.values())


def _key(word: str) -> str:
    plain = word if word.isascii() else unicodedata.normalize("NFKC", word).translate(_PLAIN)
    core = _CORE.search(plain.casefold())
    return _INNER_HYPHEN.sub("", core[0]) if core else ""


def _body(page: Page, heads: dict[str, str], *, paged: bool) -> list[Line]:
    margins = _in_margins(page)
    dropped = {id(line) for line in margins if _pattern(line) in heads}
    if paged:
        dropped |= {id(line) for line in _outermost(page, margins) if _PAGE_NUMBER.fullmatch(line.text)}
    return [line for line in page.lines if id(line) not in dropped]


def _outermost(page: Page, margins: list[Line]) -> list[Line]:
    """A number further in is the cell of a table."""
    boxes = [line.box for line in page.lines if line.box and not line.turned]
    if not boxes:
        return [*page.lines[:1], *page.lines[-1:]]
    first, last = min(box[3] for box in boxes), max(box[1] for box in boxes)
    return [line for line in margins if line.box and (line.box[1] <= first or line.box[3] >= last)]


def _running_heads(document: Document) -> dict[str, str]:
    """Lines that come again in the margins, but for a page number, and seldom elsewhere. Each with its first text."""
    texts: dict[str, dict[int, str]] = {}  # of each pattern, by page
    for page in document.pages:
        for line in _in_margins(page):
            texts.setdefault(_pattern(line), {})[page.number] = line.text
    fewest = 2 if len(document.pages) <= 4 else 3
    again = [each for each, found in texts.items() if len(found) >= fewest and any(map(str.isalpha, each))]
    anywhere = Counter(map(_pattern, document.lines()) if again else ())
    heads = [each for each in again if len(texts[each]) >= 0.6 * anywhere[each] and _counts_pages(texts[each])]
    if sum(len(each) * len(texts[each]) for each in heads) > len(document.text) / 2:
        return {}  # they are its text
    return {each: next(iter(texts[each].values())) for each in heads}


def _counts_pages(texts: dict[int, str]) -> bool:
    """Whether its numbers mostly stay as they are or keep step with the pages, unlike those of a table's first row."""
    numbers = {page: [int(each) for each in re.findall(r"\d+", text)] for page, text in texts.items()}
    in_step = [
        all(now - was in (0, later - earlier) for was, now in zip(numbers[earlier], numbers[later], strict=False))
        for earlier, later in pairwise(numbers)
    ]
    return sum(in_step) >= len(in_step) / 2


def _in_margins(page: Page) -> list[Line]:
    if page.height and any(line.box for line in page.lines):
        top, bottom = _MARGIN * page.height, (1 - _MARGIN) * page.height
        lines = [
            line for line in page.lines if line.turned or (line.box and (line.box[3] < top or line.box[1] > bottom))
        ]
    else:
        lines = [*page.lines[:_OUTERMOST], *page.lines[-_OUTERMOST:]]
    return [line for line in lines if len(line.text) <= _LONGEST_HEAD]


def _pattern(line: Line) -> str:
    return _NUMBER.sub("#", line.text.casefold())
