"""Statements that a document supersedes another, or has been superseded or withdrawn."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from engine.metadata.values.dates import find_dates, without_dates
from engine.reading.document import PAGES_AT_EACH_END, Document, Page

SUPERSEDES, SUPERSEDED_BY, WITHDRAWN = "supersedes", "superseded by", "withdrawn"

_MOST_STATEMENTS = 4
_MOST_CHARACTERS = 20_000  # of a web page or plain text, which is one page
_LONGEST_OBJECT = 200
_DOCUMENT = (
    "document|publication|report|edition|version|revision|issue|manual|handbook|guide|guidance|guideline|directive|"
    "order|notice|instruction|circular|standard|specification|bulletin|policy|pamphlet|regulation|sheet|draft|plan|AC"
)
_THIS = rf"\bthis (?:[\w-]+ ){{0,3}}?(?:{_DOCUMENT})\b(?: \([^)]{{1,30}}\))?"
_LINE = r"(?:^|(?<=\n)|(?<=\. ))[*(\[]?(?:\d{1,2}\.\s)?"
_PATTERNS = {
    SUPERSEDED_BY: re.compile(
        rf"(?:{_LINE}(?-i:(?=[A-Z]))|(?:{_THIS}|\d\w?)\s(?:is|was|has\sbeen)\s(?:now\s)?(?:withdrawn\sand\s)?)"
        r"(?:super[sc]eded|replaced|cancell?ed)(?:\sin\sits\sentirety)?\sby:?\s(?:the\spublication\sof\s)?"
        r"|\bsuperseding\s(?:document|publication)\b[\s\S]{0,200}?\bnumber:?\s",
        re.IGNORECASE,
    ),
    SUPERSEDES: re.compile(
        rf"(?:{_THIS}\s(?:[a-z]+\sand\s)?(?:super[sc]edes|replaces|cancels)(?:\sand\s[a-z]+s)?"
        rf"|{_LINE}(?-i:(?=[A-Z]))(?:super[sc]edes|superseding(?!\s(?:document|publication))|cancels)"
        rf"|{_LINE}(?-i:(?=[A-Z]))(?:cancell?ations?|supersession|rescissions?)[.:](?=\s(?-i:[A-Z]{{2}}))):?\s",
        re.IGNORECASE,
    ),
}
_NOTICE = re.compile(
    rf"\b(?:this|the\sattached)\s(?:\w+\s){{0,2}}(?:{_DOCUMENT})\s(?:has\sbeen|was|is)\s(?:archived\s\()?"
    r"(?:withdrawn|rescinded)\b",
    re.IGNORECASE,
)
_STAMP = re.compile(r"withdrawn|super[sc]eded|cancell?ed|rescinded|obsolete", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<![A-Z])(?<!No)(?<!Rev)(?<!Vol)(?<!Pub)(?<!Chg)\.(?:\s+(?![a-z\s])|$)|\n(?=\d{1,2}\. )")
_AFTERTHOUGHT = re.compile(r", (?:which|and all|is|are|expired)\b")
_CITED_NUMBER = re.compile(
    r"(?:[A-Z][\w/]*\.?[ -]){0,4}[A-Z]*\d[\w./–-]{2,}(?:,? (?:Admin )?(?:Rev(?:ision)?|Chg|Change)\.? ?\d{1,2})*"
)


@dataclass(frozen=True, slots=True)
class Supersession:
    kind: str
    text: str  # the other document as it is cited; for a withdrawal, the words that tell of it
    page: int | None  # None for the page that is about the document

    @property
    def sentence(self) -> str:
        if self.kind == WITHDRAWN:
            return f'Marked as no longer in force: "{self.text}"'
        return f"{self.kind.capitalize()}: {self.text}"

    @property
    def cited_numbers(self) -> list[str]:
        return _CITED_NUMBER.findall(without_dates(self.text)) if self.kind != WITHDRAWN else []


def is_withdrawal_notice(page: Page) -> bool:
    """A sheet that was put in front of the document later. Its dates and numbers are not the document's."""
    return bool(re.search(r"\battached\b", page.text[:400]) and _NOTICE.search(page.text[:400]))


def supersessions_of(document: Document) -> tuple[Supersession, ...]:
    front = [page for page in document.pages if page.number <= PAGES_AT_EACH_END]
    found: dict[tuple[str, str], Supersession] = {}
    for each in islice((each for page in front for each in _on(page, document.format == "html")), 4 * _MOST_STATEMENTS):
        found.setdefault((each.kind, "".join(re.findall(r"\d+", "".join(each.cited_numbers) or each.text))), each)
    stated = list(found.values())[:_MOST_STATEMENTS]
    if not any(each.kind == SUPERSEDED_BY for each in stated):
        notices = (match[0] for page in front[:1] if (match := _NOTICE.search(page.text[:1000])))
        stamps = (mark for mark in document.watermarks if _STAMP.fullmatch(mark))
        stated += [Supersession(WITHDRAWN, " ".join(text.split()), 1) for text in (*stamps, *notices)][:1]
    return tuple(stated)


def _on(page: Page, in_blocks: bool) -> Iterator[Supersession]:
    text = page.text[:_MOST_CHARACTERS]
    if not re.search("upers|uperc|eplace|ancel|escis|UPERS|EPLACE|ANCEL|ESCIS", text):
        return
    for kind, pattern in _PATTERNS.items():
        for match in pattern.finditer(text):
            rest = text[match.end() : match.end() + _LONGEST_OBJECT]
            stated = Supersession(kind, _object(rest.partition("\n")[0] if in_blocks else rest), page.number)
            # With neither a number nor a date it cites nothing: "superseded by the document identified below".
            if stated.cited_numbers or any(find_dates(stated.text)):
                yield stated


def _object(rest: str) -> str:
    """To the end of the sentence. On a cover or a form, where there is none, to the end of the line."""
    end = _SENTENCE_END.search(rest)
    first_line, _, next_lines = rest.partition("\n")
    is_displayed = len(first_line) < 45 and re.search(r"\d\w?\)?$", first_line) and next_lines[:1].isupper()
    cited = rest[: end.start()] if end and not is_displayed else first_line
    if len(cited) == _LONGEST_OBJECT:
        cited = cited.rpartition(" ")[0] + "…"
    cited = _AFTERTHOUGHT.split(" ".join(cited.split()))[0].strip(" ,;:.")
    return cited.rstrip(")]") if cited.count(")") + cited.count("]") > cited.count("(") + cited.count("[") else cited
