"""The lines in which a journal or proceedings names itself, and the year of the issue that they give."""

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.metadata.layout import LONGEST_LINE, Layout, Sheet, Spot, is_below
from engine.metadata.offers import Offer
from engine.metadata.values.dates import YEAR, find_dates
from engine.metadata.vocabulary import squeezed

MEETING = re.compile(r"(?i)\b(?:proceedings|proc\.|conference|symposium|workshop|congress\b|meeting|forum\b)")
NUMBERING = re.compile(
    rf"(?i)\bvol(?:ume)?\b\.? ?\d|\d ?\(\d{{1,3}}\)|\b\d{{1,4}} ?[:,;] ?[a-z]{{0,4}}\d|\d \({YEAR}\)|\({YEAR}\),? \d"
    r"|\bp(?:ages|p\.) ?\d"
)
_CITE = re.compile(r"(?i)citation:|(?:please |how to |to )?cite (?:this|as)\b|acm reference format")
_JOURNAL = re.compile(r"(?i)(?:the )?(?:\w+ ){0,2}(?:journal (?:of|for|on)|(?:proceedings|transactions|annals) o[fn]) ")
_HISTORY = re.compile(
    r"(?i)\b(?:received|accepted|revised|submitted|download|accessed|advance access|online|available|class files)"
)
_NO_DATES = re.compile(r"(?i)https?://\S+|www\.\S+|\b10\.\d{4,5}/\S+|\b\d{4}-\d{3}[\dX]\S*|\b\d{1,5} ?[–−-] ?\d{3,5}\b")
_YEAR = re.compile(rf"(?<![\w/.:–-])(?P<opened>\()?(?P<year>{YEAR})(?![\w/–-]|\.\d)")
_PUBLISHED = re.compile(rf"(?i)\bpublished(?: online| on)?:? [\w ,.]{{0,20}}?(?P<year>{YEAR})\b")
_COPYRIGHT = re.compile(rf"(?i)(?:©|\bcopyright\b|^c(?= \d))[^\d]{{0,25}}(?P<year>{YEAR})\b")
_POSTED = re.compile(rf"\[[\w.-]{{2,20}}\] \d\d? \w{{3}} (?P<year>{YEAR})|version posted \w+ \d\d?, (?P<on>{YEAR})")
_TOP, _BOTTOM = 0.125, 0.88  # of the page's height
_OF_THE_ISSUE = 1.8  # enough to beat an earlier date of publication online
_MOST_LINES = 8


def source_lines(layout: Layout, sheet: Sheet) -> list[Spot]:
    """The heads and feet of the first page, the citation that it asks for, and those of the next two pages."""
    later = [each for each in layout.front if 0 < each.number - sheet.number <= 2]
    cited = [_paragraph(sheet, spot) for spot in sheet.spots if _CITE.match(spot.text) or _is_a_footnote(layout, spot)]
    return [*cited, *(spot for each in (sheet, *later) for spot in each.spots if _is_in_margin(layout, each, spot))]


def is_journal_name(layout: Layout, sheet: Sheet, text: str) -> bool:
    if _JOURNAL.match(text):
        return True
    name = squeezed(text)
    lines = source_lines(layout, sheet) if len(text.split()) <= 10 else ()
    numbered = (squeezed(spot.text) for spot in lines if NUMBERING.search(spot.text))
    return any(re.search(rf"{re.escape(name)}(?:vol|(?!{YEAR}[a-z])\d)", line) for line in numbered)


def offer_issue_years(layout: Layout, sheet: Sheet) -> Iterator[Offer]:
    for spot in source_lines(layout, sheet):
        is_numbered = NUMBERING.search(spot.text)
        if (
            (is_numbered or MEETING.search(spot.text))
            and not _HISTORY.search(spot.text)
            and (year := _year_in(spot.text))
        ):
            yield _offer(layout, spot, year, _OF_THE_ISSUE if is_numbered else 1.2)
    for spot in sheet.spots:
        if found := _PUBLISHED.search(spot.text):
            yield _offer(layout, spot, found["year"], 0.9)
        elif found := _COPYRIGHT.search(spot.text):
            yield _offer(layout, spot, found["year"], 0.7)
    for line in sheet.spots[0].page.lines if sheet.spots else ():  # a preprint server's stamp runs up the margin
        if found := _POSTED.search(text := line.text[:LONGEST_LINE]):
            yield _offer(layout, replace(sheet.spots[0], line=line, text=text), found["year"] or found["on"], 0.8)


def _offer(layout: Layout, spot: Spot, year: str, strength: float) -> Offer:
    """With the fullest date of that year that its line prints, or else the page's date of publication."""
    published = (
        line.text[found.start() :]
        for line in spot.page.lines[:300]
        if (found := _PUBLISHED.search(line.text[:LONGEST_LINE]))
    )
    dates = (
        date.text
        for text in (spot.text, *published)
        for date in find_dates(text[:LONGEST_LINE])
        if not date.bare and date.year == int(year)
    )
    evidence = layout.evidence([spot])
    printed = Offer("date", next(dates, year), strength, evidence, "article")
    return Offer("year", int(year), strength, evidence, "article", None, (printed,))


def _year_in(text: str) -> str | None:
    """A page's number can look like one, so that in brackets comes first."""
    found = list(_YEAR.finditer(_NO_DATES.sub(" ", text)))
    return max(found, key=lambda each: bool(each["opened"]))["year"] if found else None


def _is_in_margin(layout: Layout, sheet: Sheet, spot: Spot) -> bool:
    """A line of the text, or of a footnote that cites something, has others close above and below it."""
    if _TOP < spot.depth < _BOTTOM or not spot.line.box:
        return False
    if spot.depth < 0.07 or spot.depth > 0.93:
        return True
    neighbours = sheet.spots[max(spot.index - 1, 0) : spot.index + 2]
    close = [each for each in neighbours if is_below(each, spot, 0.6) or is_below(spot, each, 0.6)]
    return (
        not any(each.in_prose for each in close)
        and not (close and spot.in_prose)
        and not re.match(r"\[?\d\d?[\].]? ?[A-Z]\w*[.,]", spot.text)
    )


def _is_a_footnote(layout: Layout, spot: Spot) -> bool:
    """That names the proceedings, or the meeting at which the paper was given."""
    is_small = spot.depth > 0.75 and spot.line.size < layout.body_size
    return is_small and bool(
        re.match(r"(?:Appearing in |In )?Proceedings of|\W?(?:Paper )?[Pp]resented at|\d+\w\w Conference", spot.text)
    )


def _paragraph(sheet: Sheet, first: Spot) -> Spot:
    """As one line."""
    spots = [first]
    for spot in sheet.spots[first.index + 1 :][:_MOST_LINES]:
        if not is_below(spots[-1], spot, 0.7):
            break
        spots.append(spot)
    return replace(first, text=" ".join(spot.text for spot in spots)[: 2 * LONGEST_LINE])
