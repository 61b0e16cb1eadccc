"""The sentences of the running text, each with its place."""

import re
from collections.abc import Iterator

from engine.entities.model import Mention, Sections

_LONGEST = 1500  # letters; more is a table or a list that was taken for prose
_END = re.compile(r"[.?!][\"”’)]?(?:\d{1,3}(?:[,–-]\d{1,3})*|\[[\d,– -]{1,30}\])? (?=[\"“(\[]?[A-ZÀ-Þ¿¡])")
_NO_END = re.compile(
    r"(?:\b(?:[A-Z]|al|e\.g|i\.e|cf|vs|viz|resp|approx|ca|[Ff]igs?|[Ee]qn?s?|[Rr]efs?|[Ss]ects?|[Ss]ec|Tab|Alg|Thm|Ch"
    r"|Nos?|Vol|pp?|Dr|Mrs?|Ms|Prof|St|Inc|Co|Dept|spp?))\.$"
)


def split_sentences(text: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(text):
        stop = end.start() + 1
        is_decimal = text[stop - 2 : stop - 1].isdigit() and text[stop].isdigit()
        if not (is_decimal or (text[stop] == " " and _NO_END.search(text, max(stop - 8, 0), stop))):
            yield text[start : end.end() - 1]
            start = end.end()
    if start < len(text):
        yield text[start:]


def sentences_of(sections: Sections) -> Iterator[Mention]:
    """Of prose alone, in order. A sentence has the page on which its paragraph starts."""
    for section in sections:
        for paragraph in section.paragraphs:
            if paragraph.prose:
                for sentence in split_sentences(paragraph.text):
                    yield Mention(sentence[:_LONGEST], paragraph.page, section.heading)
