"""The lines in which a journal or proceedings names itself, and the year of the issue that they give."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from engine.metadata.layout import LONGEST_LINE, Layout, Sheet, Spot, is_below
from engine.metadata.offers import Offer
from engine.metadata.values.dates import YEAR, find_dates
from engine.metadata.values.identifiers import read_doi
from engine.metadata.vocabulary import squeezed

MEETING = re.compile(r"(?i)\b(?:proceedings|proc\.|conference|symposium|workshop|congress o[fn]\b|meeting|forum\b)")
NUMBERING = re.compile(
    rf"(?i)\bvol(?:ume)?\b\.? ?\d|\d ?\(\d{{1,3}}\)|\b\d{{1,4}} ?[:,;] ?[a-z]{{0,4}}\d|\d \({YEAR}\)|\({YEAR}\),? \d"
    r"|\bp(?:ages|p\.) ?\d"
)
_CITE = re.compile(r"(?i)citation:|(?:please |how to |to )?cite (?:this|as)\b|acm reference format")
JOURNAL = re.compile(r"(?i)(?:the )?(?:\w+ ){0,2}(?:journal (?:of|for|on)|(?:proceedings|transactions|annals) o[fn]) ")
_HISTORY = re.compile(
    r"(?i)\b(?:received|accepted|revised|submitted|download|accessed|advance access|online|available|class files)"
)
_NO_DATES = re.compile(r"(?i)https?://\S+|www\.\S+|\b10\.\d{4,5}/\S+|\b\d{4}-\d{3}[\dX]\S*|\b\d{1,5} ?[–−-] ?\d{3,5}\b")
_YEAR = re.compile(rf"(?<![\w/.:–-])(?P<opened>\()?(?P<year>{YEAR})(?![\w/–-]|\.\d)")
_PUBLISHED = re.compile(rf"(?i)\bpublished(?: online| on)?:? [\w ,.]{{0,20}}?(?P<year>{YEAR})\b")
_COPYRIGHT = re.compile(rf"(?i)(?:©|\bcopyright\b|^c(?= \d))[^\d]{{0,25}}(?P<year>{YEAR})\b")
_POSTED = re.compile(rf"\[[\w.-]{{2,20}}\] \d\d? \w{{3}} (?P<year>{YEAR})|version posted \w+ \d\d?, (?P<on>{YEAR})")
_NOTE = re.compile(r"\[?\d\d?[\].]? ?[A-Z]\w*[.,]")
_GIVEN_AT = re.compile(r"(?:Appearing in |In )?Proceedings of|\W?(?:Paper )?[Pp]resented at|\d+\w\w Conference")
_AUTHORS_AND_YEAR = re.compile(rf"[^\W\d]\D{{2,80}} \({YEAR}\)\. ")
_EDGE, _TOP, _BOTTOM = 0.07, 0.125, 0.88  # of the page's height
_OF_THE_ISSUE = 1.8  # enough to beat an earlier date of publication online
_OF_A_MEETING = 1.2
_MOST_LINES = 8


def source_lines(layout: Layout, sheet: Sheet) -> list[Spot]:
    """The heads and feet of the first page, the citation that it asks for, and those of the next two pages."""
    later = [each for each in layout.front if 0 < each.number - sheet.number <= 2]
    cited = [_paragraph(sheet, spot) for spot in sheet.spots if _CITE.match(spot.text) or _is_a_footnote(layout, spot)]
    return [*cited, *(spot for each in (sheet, *later) for spot in each.spots if _is_in_margin(each, spot))]


def is_journal_name(layout: Layout, sheet: Sheet, text: str) -> bool:
    if JOURNAL.match(text):
        return True
    name = squeezed(text)
    lines = source_lines(layout, sheet) if len(text.split()) <= 10 else ()
    numbered = (squeezed(spot.text) for spot in lines if NUMBERING.search(spot.text))
    return any(re.search(rf"{re.escape(name)}(?:vol|(?!{YEAR}[a-z])\d)", line) for line in numbered)


def offer_issue_years(layout: Layout, sheet: Sheet) -> Iterator[Offer]:
    for spot in source_lines(layout, sheet):
        strength = _OF_THE_ISSUE if NUMBERING.search(spot.text) else _OF_A_MEETING * bool(MEETING.search(spot.text))
        if strength and not _HISTORY.search(spot.text) and (year := _year_in(spot.text)):
            yield _offer(layout, sheet, spot, year, strength - 0.05 * (spot.page.number - sheet.number))
    for spot in sheet.spots:
        if found := _PUBLISHED.search(spot.text):
            yield _offer(layout, sheet, spot, found["year"], 0.9)
        elif found := _COPYRIGHT.search(spot.text):
            yield _offer(layout, sheet, spot, found["year"], 0.7)
    first = sheet.spots[0]
    for line in first.page.lines:  # a preprint server's stamp runs up the margin, so it is no spot
        if found := _POSTED.search(text := line.text[:LONGEST_LINE]):
            yield _offer(layout, sheet, replace(first, line=line, text=text), found["year"] or found["on"], 0.8)


def offer_own_doi(layout: Layout, sheet: Sheet) -> Iterator[Offer]:
    """In a head or a foot, or over the citation that ends the article."""
    last = layout.sheets[-1].spots
    ending = [upper for upper, lower in pairwise(last) if _CITE.match(lower.text)]
    for spot in (*source_lines(layout, sheet), *ending):
        is_whole = spot.text == spot.line.text and not spot.text.endswith((".", "-"))
        if is_whole and (spot.page.number == sheet.number or spot in ending) and (doi := read_doi(spot.text)):
            yield Offer("doi", doi, 0.45, layout.evidence([spot]), "article")


def _offer(layout: Layout, sheet: Sheet, spot: Spot, year: str, strength: float) -> Offer:
    """With the page's date of publication if that is in the year, or else the fullest that its line prints."""
    published = (
        found[0] for each in sheet.spots if "ublished" in each.text and (found := _PUBLISHED.search(each.text))
    )
    dates = (date for text in (*published, spot.text) for date in find_dates(text))
    printed = next((date.text for date in dates if not date.bare and date.year == int(year)), year)
    evidence = layout.evidence([spot])
    return Offer(
        "year", int(year), strength, evidence, "article", None, (Offer("date", printed, strength, evidence, "article"),)
    )


def _year_in(text: str) -> str | None:
    """A page's number can look like one, so that in brackets comes first, and one that opens the line last."""
    found = list(_YEAR.finditer(_NO_DATES.sub(" ", text)))
    return max(found, key=lambda each: (bool(each["opened"]), each.start() > 0))["year"] if found else None


def _is_in_margin(sheet: Sheet, spot: Spot) -> bool:
    """A line of the text, or of a footnote that cites something, has others close above and below it."""
    if _TOP < spot.depth < _BOTTOM or not spot.line.box:
        return False
    if not _EDGE < spot.depth < 1 - _EDGE:
        return True
    neighbours = sheet.spots[max(spot.index - 1, 0) : spot.index + 2]
    close = [each for each in neighbours if is_below(each, spot, 0.6) or is_below(spot, each, 0.6)]
    return not (any(each.in_prose or spot.in_prose for each in close) or _NOTE.match(spot.text))


def _is_a_footnote(layout: Layout, spot: Spot) -> bool:
    """That cites the article itself, or names the proceedings or the meeting at which it was given."""
    if spot.depth < 0.75 or spot.line.size >= layout.body_size - 0.3:
        return False
    return bool(_GIVEN_AT.match(spot.text) or (spot.depth > 0.9 and _AUTHORS_AND_YEAR.match(spot.text)))


def _paragraph(sheet: Sheet, first: Spot) -> Spot:
    """As one line."""
    spots = [first]
    for spot in sheet.spots[first.index + 1 :][:_MOST_LINES]:
        if not is_below(spots[-1], spot, 0.7):
            break
        spots.append(spot)
    return replace(first, text=" ".join(spot.text for spot in spots)[: 2 * LONGEST_LINE])
