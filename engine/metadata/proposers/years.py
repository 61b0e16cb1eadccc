"""Which of the dates in and around a document is its own."""

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.context import Context
from engine.metadata.corporate.bodies import without_bodies
from engine.metadata.layout import LONGEST_LINE, Layout, Sheet, Spot
from engine.metadata.model import Evidence
from engine.metadata.offers import Offer
from engine.metadata.values.dates import YEAR, Date, find_dates, without_dates
from engine.metadata.vocabulary import words


def _label(choices: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{choices})(?!\w)\W{{0,3}}(?:(?:on|in|el|en|date)\b\W{{0,3}})?$", re.IGNORECASE)


_REVISED = _label(
    r"revised|revision|rev|updated?|amended|modified|actualizad[oa]|actualización|revisad[oa]"
    r"|(?:chg|change|rev|revision)\.? ?\d{1,2}(?: \(\w{1,12}\))?"
)
_ISSUED = _label(r"issued?|published|publication|printed|released?|approved|posted|effective|date|fecha|publicad[oa]")
_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:expir|sunset|review|(?:re)?certifi|reprint|supersed|replac|cancel|rescind|accessed|retrieved|visited|download"
    r"|received|submi|accept|period|ending|ended|through|thru|from|since|until|due|deadline|dated|covered|act of|fy"
    r"|next (?:update|rev|issue|edition)|to be |as amended|original|fiscal|held|suite|box|room|http)",
    re.IGNORECASE,
)
_ATTRIBUTE, _GOES_ON = re.compile(r"(?:\w['’]s|\bthe) $"), re.compile(r",? \w")  # "the May 4, 2020, order"
_RANGE = re.compile(r" ?(?:[–—-]|to|through) ?", re.IGNORECASE)
_HISTORY = re.compile(r"\b(?:updated|revised) ", re.IGNORECASE)
_OF_A_MANUSCRIPT = re.compile(r"(?i)\b(?:received|accepted):? (?:on |in )?\w+\.? \w+,? \d{4}")
_ANOTHER = re.compile(r",? (?:and|y) .{0,12}\d{4}")
_LEADS_IN = re.compile(r"(?::|\b(?:ended|ending|through|dated|(?:edition|version|issue) of))$", re.IGNORECASE)
_MARKED_REVISED = re.compile(r" ?\((?:revised|rev\.|updated)\)", re.IGNORECASE)
_OF_AN_ISSUE = 0.95
_OF_A_CHANGE = 1.45  # enough to beat a date of issue that every page repeats
_COPYRIGHT = re.compile(r"(?:©|copyright) ?$", re.IGNORECASE)
_RELEASE_TAGS = (
    *("citation_publication_date", "citation_date", "dc.date.issued", "dcterms.issued", "article:published_time"),
    *("ld.published", "dc.date", "dcterms.date", "date"),
)
_UPDATE_TAGS = (
    *("dc.date.modified", "dcterms.modified", "ld.modified"),
    *("article:modified_time", "og:updated_time", "last-modified"),
)
_CREATION_TAGS = ("dc.date.created", "dcterms.created", "creationdate")


def offer_years(layout: Layout, context: Context, title: Offer | None) -> list[Offer]:
    printed = list(_printed(layout))
    changes = [each for each in printed if each.strength > 1]
    approvals = [each for each in printed if _OF_AN_ISSUE - 0.035 < each.strength <= 1]
    outdated = [*_but_the_latest(changes), *_but_the_latest(approvals)]
    # What was changed before the date that stands alone on the title page is something else.
    latest = max((int(each.whole) for each in printed if 0.85 < each.strength <= 1), default=0)
    outdated += [each for each in changes if int(each.whole) < latest]
    printed = [replace(each, strength=0.6) if each in outdated else each for each in printed]
    return [*printed, *_in_footer(layout), *_embedded(layout), *_linked(context), *_in_title(title)]


def _but_the_latest(listed: list[Offer]) -> list[Offer]:
    latest = max((each.value for each in listed), default=None)
    return [each for each in listed if each.value != latest]


def _dated(date: Date, strength: float, evidence: Evidence) -> Offer:
    printed = Offer("date", date.text, strength, evidence, "statement")
    return Offer("year", date.year, strength, evidence, "statement", None, (printed,))


def _printed(layout: Layout) -> Iterator[Offer]:
    for sheet in layout.sheets:
        for spot in sheet.spots:
            if spot.in_prose and not _HISTORY.search(spot.text):
                continue
            for date in find_dates(spot.text):
                before = spot.text[: date.start]
                if not before and spot.index and _LEADS_IN.search(label := sheet.spots[spot.index - 1].text):
                    before = label
                if (score := _score(layout, sheet, spot, date, before[-60:])) > 0:
                    # A leaf in front of the publication gives the date of a withdrawal, or of what replaces it.
                    yield _dated(date, score * (0.5 if sheet.is_notice and score < 1 else 1), layout.evidence([spot]))


def _score(layout: Layout, sheet: Sheet, spot: Spot, date: Date, before: str) -> float:
    after = spot.text[date.end :]
    revised, issued = _REVISED.search(before) or _MARKED_REVISED.match(after), _ISSUED.search(before)
    if date.bare and after[1:2].isalpha():  # as in "the updated 2011 inventory"
        revised = issued = None
    if _OF_SOMETHING_ELSE.search(before[-25:] if revised else before) or _is_in_a_range(before, after):
        return 0
    if _ATTRIBUTE.search(before) and _GOES_ON.match(after):
        return 0
    if spot.in_prose or (_HISTORY.search(before) and not revised):
        return 0.5 if len(after) < 2 and _HISTORY.search(before) else 0
    if _HISTORY.search(after) or (revised and _ANOTHER.match(after)):  # a later date follows
        return 0.3
    rest = sum(word.isalpha() and len(word) > 3 for word in words(without_bodies(without_dates(spot.text))))
    at_head = sheet.number <= layout.opening.number or sheet in layout.title_pages
    if not spot.line.box:
        at_head = layout.is_a_cover(sheet) or (at_head and spot.index < (40 if issued else 8))
    if revised and any(_OF_A_MANUSCRIPT.search(each.text) for each in sheet.spots[max(spot.index - 2, 0) :][:5]):
        return 0.3
    if revised and rest <= 6:
        # A web page's release date outranks its last update.
        return 0.6 if layout.is_web else _OF_A_CHANGE - 0.01 * sheet.number if at_head else 0.7
    if issued and rest <= 6:
        return _OF_AN_ISSUE - 0.01 * sheet.number if at_head else 0.65
    if after.startswith((".", ").")) and (before or not at_head):  # the end of a sentence or of a citation
        return 0
    if date.bare and _COPYRIGHT.search(before):
        return 0.25 if layout.is_web else 0.55
    return _by_place(layout, sheet, spot, date, rest, at_head) - 0.01 * min(sheet.number, 6)


def _by_place(layout: Layout, sheet: Sheet, spot: Spot, date: Date, rest: int, at_head: bool) -> float:
    """A date with no label. `rest` counts the other words of its line."""
    apart = sheet.is_sparse or not (0.4 if at_head else 0.12) < spot.depth < 0.85
    if date.bare:
        in_place = apart and not rest and (at_head or (sheet is layout.sheets[-1] and not layout.is_web))
        return 0 if not in_place else 0.7 if at_head and sheet.is_sparse else 0.45
    if at_head:
        return (0.9 if rest <= 2 else 0.6 if rest <= 5 else 0.35) - 0.1 * (not apart)
    if layout.is_web:
        return 0
    return (0.6 if rest <= 2 else 0.35) if apart else 0.45 * (not rest)


def _is_in_a_range(before: str, after: str) -> bool:
    begins = _RANGE.match(after) and any(find_dates(after[:30]))
    return bool(begins or (_RANGE.fullmatch(before[-3:]) and any(find_dates(before))))


def _in_footer(layout: Layout) -> Iterator[Offer]:
    for line in layout.document.furniture.splitlines():
        for date in find_dates(line[:LONGEST_LINE]):
            if _REVISED.search(line[: date.start][-60:]):
                yield _dated(date, 0.55, Evidence("web page", line[:LONGEST_LINE]))


def _embedded(layout: Layout) -> Iterator[Offer]:
    # An office file keeps the creation date of the template or the earlier file that it was made from.
    file_tags = _CREATION_TAGS if layout.document.format in ("pdf", "html", "idm") else ("moddate", *_CREATION_TAGS)
    for tags, score in ((_RELEASE_TAGS, 0.8), (_UPDATE_TAGS, 0.5), (file_tags, 0.3)):
        text = (layout.document.embedded(*tags) or "")[:LONGEST_LINE]
        # A PDF writes its dates as D:YYYYMMDD and more.
        for date in find_dates(re.sub(rf"^(?:D:)?({YEAR})(?:\d\d|-\d\d$).*", r"\1", text)):
            yield Offer("year", date.year, score, layout.embedded_evidence(text), "properties")


def _linked(context: Context) -> Iterator[Offer]:
    for mention in context.mentions[:20]:
        text = (mention.around or mention.text)[:LONGEST_LINE]
        dates = [date for date in find_dates(text) if not _OF_SOMETHING_ELSE.search(text[: date.start][-25:])]
        if len({date.year for date in dates}) == 1:
            yield Offer("year", dates[0].year, 0.2 if dates[0].bare else 0.38, Evidence("link", text), "link")


def _in_title(title: Offer | None) -> Iterator[Offer]:
    """A title's year is often that of the data, or of a goal: it counts for little."""
    if title and len(dates := list(find_dates(title.whole))) == 1:
        yield Offer("year", dates[0].year, 0.25, title.evidence, "title")
