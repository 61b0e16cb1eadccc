"""The lines that are set apart from running text: a document's masthead, letterhead and imprint."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from engine.reading.document import Document, Line, Page

_IMPRINT_WORDS = 800
_MASTHEAD_WORDS, _LONGEST_DISPLAY_LINE, _LONGEST_LABEL, _CLOSING_LINES = 80, 24, 5, 15
_CAPITALISED_SHARE, _LARGER_TYPE = 0.6, 1.2
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_SMALL_WORD, _SMALL_WORDS = re.compile(r" [a-z]{4}"), 6  # so many in lower case make a block a paragraph
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_DATE_OR_ADDRESSEE = re.compile(
    r"(?:\w{3,10}\.? \d{1,2},|\d{1,2} (?:de )?\w{3,10}(?: de)?) \d{4}$"
    r"|(?:mr|ms|mrs|sr|sra|the honorable|dear|estimad[oa]s?|memorandum for|submitted to)\b|(?:to|re|para) ?:",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Display:
    document: Document
    pages: list[Page]  # those with text on them; none in a format that has no pages

    @cached_property
    def _body_size(self) -> float:
        sizes = Counter[float]()
        for line in self.document.lines():
            sizes[line.size] += len(line.text)
        return max(sizes, key=sizes.__getitem__, default=0.0)

    def _is_displayed(self, line: Line) -> bool:
        """A title, a label or an imprint says what a document is. A sentence with the same words does not."""
        words = len(line.text.split(maxsplit=_LONGEST_DISPLAY_LINE))
        if words > _LONGEST_DISPLAY_LINE:
            return False
        if line.heading or line.bold or line.size > self._body_size * _LARGER_TYPE:
            return True
        if line.text[:1].islower():
            return words == 1 and not line.text.endswith(".")  # such as a site's address
        if words <= _LONGEST_LABEL and not line.text.endswith("."):
            return True
        return _is_capitalised(line.text) and line not in self._in_paragraphs

    @cached_property
    def _in_paragraphs(self) -> set[Line]:
        """In a narrow column, one line of a sentence may hold nothing but a name."""
        regions = (region.lines for page in (*self.pages[:2], *self.pages[-1:]) for region in page.regions)
        texts = ((lines, " ".join(line.text for line in lines)) for lines in regions if lines[0].box)
        return {line for lines, text in texts if len(_SMALL_WORD.findall(text)) >= _SMALL_WORDS for line in lines}

    @cached_property
    def masthead(self) -> list[str]:
        lines = _first_lines(self.pages[0].lines if self.pages else self.document.lines(), _MASTHEAD_WORDS)
        return [line.text for line in lines if self._is_displayed(line)]

    def letterhead(self) -> str:
        """In a letter, a body that is named below the date is the addressee."""
        return "\n".join(takewhile(lambda line: not _DATE_OR_ADDRESSEE.match(line), self.masthead))

    def imprint(self) -> str:
        """A closing line with a year in it is more often a reference than an imprint."""
        lines = list(self.document.lines())
        front = (line for page in self.pages[:2] for line in page.lines) if self.pages else lines
        closing = (line for line in lines[-_CLOSING_LINES:] if not _YEAR.search(line.text))
        return "\n".join(
            dict.fromkeys(
                line.text for line in (*_first_lines(front, _IMPRINT_WORDS), *closing) if self._is_displayed(line)
            )
        )


def _is_capitalised(text: str) -> bool:
    capitals = [word[0].isupper() for word in _LONG_WORD.findall(text)]
    return sum(capitals) >= _CAPITALISED_SHARE * max(len(capitals), 1)


def _first_lines(lines: Iterable[Line], words: int) -> Iterator[Line]:
    for line in lines:
        if words <= 0:
            return
        yield line
        words -= len(line.text.split())
