"""What a report number looks like, and the codes that only look like one."""

import re
from collections.abc import Iterator

from engine.metadata.values.dates import YEAR, without_dates
from engine.metadata.values.places import is_state

_SERIES = (
    "Report|Publication|Pub|Bulletin|Circular|Order|Directive|Instruction|Memorandum|Policy|Paper|Note|Notice|Handbook"
    "|Manual|Standard|Sheet|Brief|Series|Pamphlet|Regulation|Document|Informe|Publicación|Monograph|Study|Map|Leaflet"
    "|Advisory|Letter|Papers|Notes|Reports|Studies|Forum|Highlights|Guidelines|Alert|Dir"
)
_NO = r"(?i:no\b\.?|number|núm\.)"
_CONGRESS = r"(?:[HS]\.\ ?(?i:hrg|prt|rept|doc|pub)|(?i:treaty\ doc|ex\.\ rept))\.?"
_PART = r"[A-Z\d]{1,14}(?:(?<=\d)[a-z]{1,3}\d{0,2})?"
REVISION = r"(?i:rev\.?|revision|chg\.?|change)\ \d{1,2}\b"
_NUMBER = re.compile(
    rf"""(?<![\w./–—-])(?=[A-Z\d])(?:
        (?P<series>(?:
            {_CONGRESS}(?:\ {_NO})?
          | (?:Department\ of\ )?(?:[A-Z][A-Za-z-]{{1,20}}\ (?:and\ |\([A-Z]{{2,8}}\)\ )?){{0,5}}
            (?:(?:{_SERIES}|{_SERIES.upper()})\.?(?:,?\ {_NO})?|(?i:serial)\ {_NO})
          | [A-Z]{{3,8}}\ (?:{_NO}|pub\.?)
        ):?\ (?:\#\ ?)?(?:\([A-Z]{{2,8}}\)\ ?|[A-Z]{{1,8}}\ )?)?
        (?P<prefix>(?:[A-Z]{{1,10}}(?:[/-][A-Z]{{1,8}}){{0,3}}\ ){{1,2}}\#?)?
        (?P<code>{_PART}(?:[./–—-]{{1,2}}{_PART}){{0,7}}(?:(?<=\ \d{{3}})\ \d{{3}})?)
        (?:,?\ {REVISION})?
    )(?![\w/%])""",
    re.VERBOSE,
)
_ZIP_CODE = re.compile(r"(?:.* )?([A-Z.]+) \d{5}(?:[–-]\d{4})?")
_OTHER_SHAPES = re.compile(
    rf".*\b\d{{3}}[.-]\d{{3}}[.-]\d{{4}}|(?:[A-Z/-]+ )*(?:FY|CY)?{YEAR}(?:[/–-](?:FY)?\d{{2,4}})?|.*COVID-19"
    r"|(?:[A-Z]+ )?(?:VERSION|VOLUME|VOL|PAGE|CHAPTER|PART|SECTION|APPENDIX|ISSUE|PHASE|REGION|FY|REVISION|NO) .*"
    r"|(?:[A-Z]|[IVX]{1,4}|ES)[.–-]\d\d?(?:\.\d)?|\d+(?i:st|nd|rd|th|s)\b.*|\d+[A-Z]{4,}\b.*|\d+[a-z].*|.*X\.X.*"
    r"|(?:MS|M/S|MC|MSC|STOP|MAILSTOP|BLDG|RM|HWY|HIGHWAY|ROUTE)[ :-].{1,9}"  # parts of an address
    r"|(?:SF|OF|NSN|PB)[ -]?\d[\d-]*"  # forms, and the numbers of stock
)
_DIGIT = re.compile(r"\d")


def find_numbers(text: str) -> Iterator[re.Match[str]]:
    """In a text from which the dates have been taken out. The groups are `series`, `prefix` and `code`."""
    if _DIGIT.search(text):
        yield from filter(_is_number, _NUMBER.finditer(text))


def is_just_a_number(text: str) -> bool:
    text = without_dates(text)
    return any(len(match[0]) >= len(text.strip()) - 3 for match in find_numbers(text))


def _is_number(match: re.Match[str]) -> bool:
    code, prefix = match["code"], match["prefix"] or ""
    digits = len(_DIGIT.findall(code))
    if match["series"]:
        return digits > 0 and not re.fullmatch(rf"(?:FY)?{YEAR}(?:[–-]{YEAR})?|\d+(?:st|nd|rd|th)", code)
    if digits < 2 or _OTHER_SHAPES.fullmatch(match[0]) or _is_zip_code(match[0]):
        return False
    if re.search("[A-Z]", code):
        return len(code) >= 5 and (digits >= 3 or len(re.findall(r"[/–—-]", code)) >= 2)
    if prefix:
        return digits >= 3 or "/" in prefix
    return re.fullmatch(r"\d{2,4}[–-]\d{3}|\d{3}/\d-\d\d-\d{3}", code) is not None


def _is_zip_code(text: str) -> bool:
    """After a state, or the last word of one."""
    found = _ZIP_CODE.fullmatch(text)
    return bool(found and (is_state(found[1]) or is_state(" ".join(text.split()[-3:-1]))))
