"""The numbers by which a reference names a report."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_PART = r"[A-Z\d]{1,12}(?:(?<=\d)[a-z]{1,2})?"
_CODE = rf"{_PART}(?:(?:[/–—-]{{1,2}} ?| - (?=\d{{3}})|\.){_PART}){{0,7}}"
_KIND = (
    r"Report|Rept?\.|Paper|Pap\.|Publication|Publ?\.|Bulletin|Bull\.|Circular|Circ\.|Memorandum|Memo\.?|Note|Handbook"
    r"|Handb\.|Fact Sheet|Data Series|Map|Atlas|Monograph|Standard|Manual|Document|Order|Directive|Brief|Series|Informe"
)
_QUALIFIER = (
    r"(?:Open[- ]File|Water[- ]Resources|Water[- ]Supply|Investigations?|Scientific|Professional|Prof\.|Technical"
    r"|Tech\.|General|Gen\.|Research|Res\.|Resource|Resour\.|Special|Spec\.|Miscellaneous|Misc\.|Agricultur(?:e|al)"
    r"|Agric\.|Information|Working|Contractor|Reference|Conference|Staff|Hydrologic|Economic|Advisory|Interagency"
    r"|Internal|Biological|Federal|Processing|Standards|Discussion|Executive|[A-Z]{3,6})"
)
_ISSUER = "NASA|NACA|NIST|NBS|NOAA|USDA|DOE|DOT|FHWA|ERDC|EPA|AIAA|NCES|NCJ|FIPS|NISTIR|NUREG|GAO|CRS|RFC|SAND|MMS|BOEM"
_IN_A_SERIES = re.compile(
    rf"\b(?P<series>(?:{_QUALIFIER} ){{0,4}}(?:{_KIND}))(?P<no>,? (?:[Nn]o\.?|[Nn]umber|#))?:? ?(?:\([A-Z]{{2,6}}\) )?"
    rf"(?P<code>(?:[A-Z]{{2,8}} ){{0,2}}{_CODE})(?!\w)"
)
_CODED = re.compile(
    rf"(?<![\w./–-])(?:(?:{_ISSUER})(?: [A-Z]{{1,4}}){{0,2}} |(?=[A-Z]{{2,10}}\d{{0,4}}[/–—-]))"
    rf"{_CODE}(?: Rev\.? ?\d)?(?!\w)"
)
_YEARS = r"(?:19|20)\d\d(?:-(?:19|20)\d\d)?"
_NO_REPORT = re.compile(
    r"(?:COVID|SARS|HIV|IL|CD|MERS|ICD|DSM|GPT|CIFAR|IEEE|ACM|AC|SMC|PAMI|IT|ISBN|ISSN|DOI|PMC|LNCS|MCF|UTF|MDA)\b.*"
    rf"|(?:\D+ |[A-Z]+-){_YEARS}"
)
_REST_OF_A_VOLUME = re.compile(r" ?\(\d{1,2}\)|[:,] ?\d{1,5} ?[–-] ?\d|:\d")
_DESIGNATION = re.compile(
    r"(?:Draft )?(?P<body>(?:(?:U\.S\.|[A-Z][A-Za-z]+) (?:(?:of|and|on|for) )?){0,8}?)"
    rf"(?P<number>(?:(?:{_QUALIFIER} ){{0,4}}(?:{_KIND}|Instruction|Public Law)(?: No\.| \([A-Z]{{2,6}}\))?"
    rf"|(?<!.)[A-Z]{{3,6}}(?: [A-Z]{{1,3}})?) (?!{_YEARS}[A-Za-z]?[,.:] )(?=[A-Z-]{{0,6}}\d){_CODE})"
    r"(?:[.,]? (?:Rev(?:ision|\.)?|Chg|Change|Version) \d{1,2})?(?: \([^()]{1,20}\))?[,.:] (?=[A-Z“\"])"
)


class ReportNumber(NamedTuple):
    start: int
    end: int
    text: str


def read_designation(text: str) -> re.Match[str] | None:
    """A standard or a directive is cited by its number and then its title. The groups are `body` and `number`."""
    return _DESIGNATION.match(text)


def find_report_numbers(text: str) -> list[ReportNumber]:
    found = list(_in_a_series(text))
    others = (
        each for each in _coded(text) if not any(start < each.end and each.start < end for start, end, _ in found)
    )
    return sorted([*found, *others])


def _in_a_series(text: str) -> Iterator[ReportNumber]:
    """The series is left out where the number says enough without it."""
    for match in _IN_A_SERIES.finditer(text):
        code, series = _closed_up(match["code"]), match["series"]
        is_year = re.fullmatch(rf"(?:FY ?)?{_YEARS}", code) and not (
            match["no"] or text.endswith("Survey ", 0, match.start())
        )
        is_volume = code.isdigit() and _REST_OF_A_VOLUME.match(text, match.end())
        if re.search(r"\d", code) and not is_year and not is_volume:
            says_enough = re.match(r"[A-Z]{2,}\d*[ /-].*\d\d", code) and not series.split()[0].isupper()
            yield ReportNumber(*match.span(), code if says_enough else f"{series} {code}")


def _coded(text: str) -> Iterator[ReportNumber]:
    for match in _CODED.finditer(text):
        code = _closed_up(match[0])
        fewest_digits = 2 if len(re.findall("[/ -]", code)) > 1 else 3
        if sum(map(str.isdigit, code)) >= fewest_digits and not _NO_REPORT.fullmatch(code):
            yield ReportNumber(*match.span(), code)


def _closed_up(code: str) -> str:
    return re.sub(r"(?<=[/-]) | (?=-)", "", re.sub(r"[–—-]+", "-", code))
