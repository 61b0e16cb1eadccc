"""A publication's own numbers, told by their shape and by standing apart from the running text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from engine.metadata.candidates import Candidate
from engine.metadata.dates import YEAR, without_dates
from engine.metadata.layout import LONGEST_LINE, Layout, Sheet, Spot, is_below
from engine.metadata.offers import Offer
from engine.metadata.vocabulary import squeezed

_MOST = 3
_SERIES = (
    "Report|Publication|Pub|Bulletin|Circular|Order|Directive|Instruction|Memorandum|Policy|Paper|Note|Notice|Handbook"
    "|Manual|Standard|Sheet|Brief|Series|Pamphlet|Regulation|Document|Informe|Publicación"
)
_REST = r"(?:[./–—-]{1,2}[A-Z\d]{1,14}){0,7}"
_REVISION = r"(?i:rev\.?|revision|chg\.?|change)\ \d{1,2}\b"
_NUMBER = re.compile(
    rf"""(?<![\w./–—-])(?:
        (?P<series>(?:[A-Z][A-Za-z-]{{1,20}}\ ){{0,4}}(?:{_SERIES}|{_SERIES.upper()})\.?
            (?:\ (?i:no\.?|number|núm\.))?:?\ \#?(?:[A-Z]{{1,8}}\ )?)?
        (?P<prefix>(?:[A-Z]{{1,10}}\ ){{1,2}}\#?)?
        (?P<code>[A-Z\d]{{1,14}}{_REST})
        (?:,?\ {_REVISION})?
    )(?![\w/%])""",
    re.VERBOSE,
)
_NOT_OURS = re.compile(
    r"\b(?:contract|grant|award|agreement|project|task|docket|isbn|issn|doi|omb|box|suite|room|stop|tel|phone|fax|cfr"
    r"|usc|u\.s\.c|c\.f\.r|p\.l|public law|executive order|e\.o|supersedes|replaces|cancels|see|category|figure|table"
    r"|form|arxiv|order(?:ing)? from|code)\b|[$§]",
    re.IGNORECASE,
)
_OTHER_SHAPES = re.compile(
    rf"(?:[A-Z]{{1,12}} )?(?:[A-Z]{{2}}|[A-Z]{{4,}}) \d{{5}}(?:-\d{{4}})?"  # a ZIP code
    rf"|.*\b\d{{3}}[.-]\d{{3}}[.-]\d{{4}}|(?:[A-Z]+ )*(?:FY|CY)?{YEAR}(?:[/–-](?:FY)?\d{{2,4}})?|.*COVID-19"
    r"|(?:[A-Z]+ )?(?:VERSION|VOLUME|VOL|PAGE|CHAPTER|PART|SECTION|APPENDIX|ISSUE|PHASE|REGION|FY|REVISION|NO) .*"
    r"|(?:[A-Z]|[IVX]{1,4}|ES)[.–-]\d\d?(?:\.\d)?|\d+(?:ST|ND|RD|TH|[A-Z]{4,})\b.*|.*X\.X.*"
)
_PAGINATED = re.compile(r"(.+) (\d{1,4})|(\d{1,4}) (.+)")
_LEFT_OVER = re.compile(r"(?<![\w./])[^\W\d]{4,}(?![\w./])")


def find_numbers(text: str) -> Iterator[re.Match[str]]:
    """In a text from which the dates have been taken out."""
    if re.search(r"\d", text):
        yield from filter(_is_number, _NUMBER.finditer(text))


def _is_number(match: re.Match[str]) -> bool:
    code, digits = match["code"], sum(character.isdigit() for character in match["code"])
    if match["series"]:
        return digits > 0 and not re.fullmatch(rf"(?:FY)?{YEAR}(?:[–-]{YEAR})?", code)
    if digits < 2 or _OTHER_SHAPES.fullmatch(match[0]):
        return False
    if re.search("[A-Z]", code):
        return len(code) >= 5 and (digits >= 3 or len(re.findall(r"[/–—-]", code)) >= 2)
    return digits >= 3 if match["prefix"] else re.fullmatch(r"\d{2,4}-\d{3}", code) is not None


def is_just_a_number(text: str) -> bool:
    text = without_dates(text)
    return any(len(match[0]) >= len(text.strip()) - 3 for match in find_numbers(text))


def offer_numbers(layout: Layout, title: str) -> Iterator[Offer]:
    found = [*_tagged(layout), *_printed(layout, squeezed(title))]
    pages = Counter(key for key, _ in {(_key(each.value), each.evidence.page) for each in found})
    scored = [(each.score + 0.3 * (pages[_key(each.value)] > 1), each) for each in found]
    least = max(0.6, max((score for score, _ in scored), default=0) - 0.25)
    chosen: dict[str, Candidate[str]] = {}
    for score, each in sorted(scored, key=lambda pair: -pair[0]):
        if score >= least:
            chosen.setdefault(_key(each.value), each)
    if kept := list(chosen.values())[:_MOST]:
        yield Offer("report_numbers", tuple(each.value for each in kept), kept[0].score, kept[0].evidence, "statement")


def _key(number: str) -> str:
    """The same for "Special Report 12-3" and "SR 12-3 Rev. 1"."""
    return "".join(re.findall(r"\d+", re.split(r"(?i) (?:rev|chg|change)", number)[0]))


def _tagged(layout: Layout) -> Iterator[Candidate[str]]:
    if number := layout.document.embedded("citation_technical_report_number"):
        yield Candidate(number[:LONGEST_LINE], 1, layout.embedded_evidence(number[:LONGEST_LINE]))


def _printed(layout: Layout, title: str) -> Iterator[Candidate[str]]:
    page_numbers = _page_numbers(layout)
    for sheet in layout.sheets:
        for spot in sheet.spots:
            if spot.in_prose or spot in page_numbers or not (place := _place(layout, sheet, spot)):
                continue
            text = without_dates(spot.text)
            for match in find_numbers(text):
                above = sheet.spots[spot.index - 1].text if spot.index and not match.start() else ""
                before = above if above.endswith((":", "No.", "Number")) or above.isupper() else ""
                if _NOT_OURS.search(f"{before[-30:]} {text[: match.end()]}"):
                    continue
                rest = len(_LEFT_OVER.findall(f"{text[: match.start()]} {text[match.end() :]}"))
                in_title = squeezed(match[0]) in title and len(squeezed(spot.text)) > len(squeezed(match[0]))
                digits_alone = not (match["series"] or re.search("[A-Z]", match[0]))
                score = place + 0.15 * bool(match["series"]) - 0.12 * rest - 0.5 * in_title - 0.25 * digits_alone
                if not text.startswith("("):
                    spots = [spot, *_revision_under(sheet, spot)] if not rest else [spot]
                    number = " ".join([_tidy(match[0]), *(each.text for each in spots[1:])])
                    yield Candidate(number, score, layout.evidence(spots))


def _page_numbers(layout: Layout) -> set[Spot]:
    """Running heads such as "Pilot Manual 37", whose number counts the pages."""
    alike = defaultdict(list)
    for spot in filter(_in_margin, layout.spots()):
        if found := _PAGINATED.fullmatch(spot.text):
            alike[found[1] or found[4], int(found[2] or found[3]) - spot.page.number].append(spot)
    return {spot for spots in alike.values() if len(spots) > 1 for spot in spots}


def _in_margin(spot: Spot) -> bool:
    return spot.line.box is not None and not 0.13 < spot.depth < 0.85


def _revision_under(sheet: Sheet, spot: Spot) -> list[Spot]:
    following = sheet.spots[spot.index + 1 :][:1]
    return [each for each in following if re.fullmatch(_REVISION, each.text) and is_below(spot, each, 1)]


def _place(layout: Layout, sheet: Sheet, spot: Spot) -> float:
    if not spot.line.box:
        return 0.9 if spot.index < 8 else 0
    in_margin = _in_margin(spot)
    if sheet in layout.title_pages:
        return 0.95 if sheet.is_sparse or in_margin or spot.depth < 0.3 else 0.5
    if sheet is layout.sheets[-1]:
        return 0.75 if in_margin or sheet.is_sparse else 0.5
    return 0.55 if in_margin else 0.45 if sheet.is_sparse else 0


def _tidy(number: str) -> str:
    """A label says only that this is the number, whereas the name of a series is part of it."""
    return re.sub(r"(?i)^(?:report|publication|document) (?:no\.?|number):? ", "", number)
