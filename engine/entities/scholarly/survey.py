"""What the signs of a scholarly document are counted in: its head, its headings, its text and its references."""

import re
from dataclasses import dataclass

from engine.reading.document import Document

_HEAD = 6_000  # characters
_FRONT_PAGES = 12
_SEARCHED = 150_000  # characters at each end of the text
_LONGEST_HEADING = 60
_LIST = 4_000  # characters under a heading, in which its entries are counted
_FEWEST_UNHEADED = 8  # entries at the end of the text, where no heading announces them
_MOST_LISTS = 30
_NUMBERING = re.compile(r"^(?:chapter |section |appendix )?(?:\d{1,2}(?:\.\d{1,2}){0,2}|[ivx]{1,4}|[a-h])[.):|]? ")
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
_LIST_HEADING = re.compile(
    r"(?:selected|cited|listof|notesand)?(?:references?|bibliography|literature|works|referencias|bibliograf[ií]a"
    r"|literatura|références|literatur)(?:cited|citadas?|list|andnotes|andlinks|bibliogr[aá]ficas)?|(?:end)?notes"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d(?:[a-z]?[).,;:]|$)|\bpp\.? \d", re.MULTILINE)
_INITIAL = re.compile(
    r"[a-z], [A-Z]\.|\b(?!U\. ?S|D\.C)(?<!U\.)[A-Z]\. ?[A-Z][a-z.]|[a-z] [A-Z]{1,2}[,:] |et al|, [A-Z][a-z]+, and [A-Z]"
)


@dataclass(frozen=True, slots=True)
class Survey:
    document: Document
    head: str  # the start of the text, in lower case
    front: str  # the pages on which an abstract may stand
    text: str  # of a long document, its two ends
    lowered: str
    headings: frozenset[str]  # the letters of each short line, in lower case
    listed: int  # entries that look like references

    @property
    def thousands(self) -> float:
        """Of words, roughly, and at least one."""
        return max(len(self.text) / 6500, 1)


def survey_of(document: Document) -> Survey:
    lines = [line.text for line in document.lines()]
    short = {at: _letters(line) for at, line in enumerate(lines) if len(line) <= _LONGEST_HEADING and line[:1] < "a"}
    lists = [at for at, letters in short.items() if _LIST_HEADING.fullmatch(letters)][-_MOST_LISTS:]
    whole = "\n".join(lines)
    text = whole if len(whole) <= 2 * _SEARCHED else f"{whole[:_SEARCHED]}\n{whole[-_SEARCHED:]}"
    lowered = text.lower()
    front = sum(len(line.text) + 1 for page in document.pages[:_FRONT_PAGES] for line in page.lines)
    listed = max((_entries("\n".join(lines[at + 1 : at + 200])[:_LIST]) for at in lists), default=0)
    if not listed and (unheaded := _entries(text[-_LIST:])) >= _FEWEST_UNHEADED:
        listed = unheaded
    return Survey(document, lowered[:_HEAD], text[:front], text, lowered, frozenset(short.values()), listed)


def _letters(line: str) -> str:
    """Without spaces, so that a letter-spaced heading is like any other."""
    lowered = line.lower()
    return _NOT_A_LETTER.sub("", lowered if lowered[3:4] == " " == lowered[1:2] else _NUMBERING.sub("", lowered))


def _entries(text: str) -> int:
    """A reference has a year or pages, and a person, which a list of laws and orders has not."""
    return min(len(_YEAR.findall(text)), len(_INITIAL.findall(text)))
