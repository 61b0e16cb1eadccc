"""From the text of a form's cells to the text of each field."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from engine.metadata.forms.issuers import issuers
from engine.metadata.values.hyphenation import unbroken

_AS_TYPED = (
    *("abstract_classification", "abstract_limitation", "accession_number", "dates_covered", "descriptive_note"),
    *("descriptor_classification", "monitor_acronym", "note", "pagination", "program_element_number"),
    *("project_number", "report_classification", "report_type", "supplementary_notes", "task_number"),
    *("work_unit_number", "title", "date", "authors", "contract_numbers", "abstract", "keywords", "distribution"),
    *("series", "edition", "doi", "isbns", "issn"),
)
_NUMBERS = ("sponsor_numbers", "performer_numbers")
FIELDS = (
    *(*_AS_TYPED, *_NUMBERS, "funding", "type_and_dates"),
    *("sponsor", "sponsor_address", "performer", "performer_address"),
)

_LONGEST_CELL = 8_000
_NOTHING = re.compile(
    r"\W*(?:n ?[/I] ?a|n\.?a|none|not applicable|tbd|(?:[a-z]{1,15} ){0,5}blank"
    r"|(?:see|same as) [^\n]{1,30}|same|click (?:or tap )?(?:here )?to enter [^\n]{1,40})?\W*",
    re.IGNORECASE,
)
_TURN_OVER = re.compile(
    r"[(\[-]{1,3} ?(?:cont(?:inue[sd]|['’]?d)?\b|over\b|see (?:reverse|page|next|cont))[\w .]{0,30}[)\]-]+"
    r"|^continued(?: on [\w ]{1,20})?\.?$",
    re.IGNORECASE | re.MULTILINE,
)
_DOI = re.compile(r"(?:DOI:? ?|\S{0,20}doi\.org/)?\b10\.\d{4,9}/.*|\bDO[Il1]:.*", re.IGNORECASE)
_MARKED_UNCLASSIFIED = re.compile(r"^\(U\)\s*|\s*\((?:U|unclassified)\)", re.IGNORECASE)
_CLASSIFICATION = re.compile(
    r"\b(?:un ?class\w*|U{1,2}|UL|SAR|same as report|unlimited|CUI|confidential|(?:top )?secret)\b", re.I
)
_PERIOD = re.compile(
    r"\b(?:from\b|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b\.?,? ?\d|FY ?\d"
    r"|\d(?!\w*\s(?:quarter|annual)))",
    re.IGNORECASE,
)
_SLIPS_IN_NAMES = (  # of OCR
    (re.compile(r"(?<=\s)[.'‘`](?=\w)"), ""),
    (re.compile(r"(?<=[a-z]{4})\.(?= [A-Z][a-z.])|(?<=[A-Z]\.)\."), ","),
    (re.compile(r"(?<=[aeiou])[!|](?= [A-Z])"), "l"),
    (re.compile(r"(?<=[ .])[1l](?=\. ?[A-Z])"), "I"),
    (re.compile(r"(?<=[ .])3(?=\.[A-Z]\.)"), "J"),
)
_FUNDING = {
    "program_element_number": "PE",
    "project_number": "PR|PROJ",
    "task_number": "TA",
    "work_unit_number": "WU|WBS|RTOP",
}
_FUNDING_PREFIX = "|".join(_FUNDING.values())


@dataclass(frozen=True, slots=True)
class Value:
    field: str
    text: str
    sources: tuple[str, ...]  # the fields of the cells that it came from
    share: float = 1.0  # of the usual strength


def typed(text: str) -> str:
    """Nothing, where a cell only says that it has nothing."""
    text = _TURN_OVER.sub("", text[:_LONGEST_CELL]).strip()
    return "" if _NOTHING.fullmatch(text) else text


def values(cells: Mapping[str, list[str]]) -> Iterator[Value]:
    """`cells` has the text of each field's cells, in the form's order."""
    yield from (
        Value("doi", text, (field,)) for field in _NUMBERS for text in cells.get(field, ()) if _DOI.search(text)
    )
    cells = {field: [_DOI.sub("", text) if field in _NUMBERS else text for text in cells[field]] for field in cells}
    for field in _AS_TYPED:
        if texts := cells.get(field):
            yield Value(field, _TIDIERS.get(field, _in_one_line)(texts), (field,))
    if numbered := tuple(field for field in _NUMBERS if field in cells):
        yield Value("report_numbers", _listed([text for field in numbered for text in cells[field]]), numbered)
    if texts := cells.get("sponsor_numbers"):
        yield Value("monitor_series", _in_one_line(texts), ("sponsor_numbers",))
    yield from _type_and_dates(_in_one_line(cells.get("type_and_dates", [])))
    yield from _funding(_listed(cells.get("funding", [])), has_contracts="contract_numbers" not in cells)
    for issuer in issuers(cells):
        yield Value("publisher", issuer.name, (issuer.role,), issuer.share)
        yield Value("place", issuer.address, (issuer.role,), 0.6 * issuer.share)
        if issuer.role == "performer":
            yield Value("performing_organization", issuer.name, (issuer.role,))


def _type_and_dates(text: str) -> Iterator[Value]:
    start = period.start() if (period := _PERIOD.search(text)) else len(text)
    yield Value("report_type", text[:start].strip(" ,;:(–-"), ("type_and_dates",))
    yield Value("dates_covered", text[start:].strip(" ,;)"), ("type_and_dates",))


def _funding(text: str, *, has_contracts: bool) -> Iterator[Value]:
    """Each number has a prefix that says what it is; one with none is taken for a contract's."""
    items = re.split(rf"[\n;]|,? (?=(?:{_FUNDING_PREFIX}|C|G)\b[ :–-])", text)
    for field, prefix in _FUNDING.items():
        numbers = (re.fullmatch(rf"(?:{prefix})(?![A-Z])\W*(.+)", item.strip()) for item in items)
        yield Value(field, ", ".join(number[1] for number in numbers if number), ("funding",))
    if has_contracts:
        rest = (item for item in items if not re.match(rf" ?(?:{_FUNDING_PREFIX})(?![A-Z])", item))
        yield Value("contract_numbers", "\n".join(item for item in rest if re.search("[A-Z]", item)), ("funding",))


def _in_one_line(texts: list[str]) -> str:
    return " ".join("; ".join(unbroken(text.splitlines()) for text in texts).split())


def _listed(texts: list[str]) -> str:
    return "\n".join(texts).replace("\t", "\n")


def _title(texts: list[str]) -> str:
    return _MARKED_UNCLASSIFIED.sub("", _in_one_line(texts)).strip(" :-–—")


def _abstract(texts: list[str]) -> str:
    return re.sub(r"^\(U\)\s*", "", "\n".join(texts).replace("\t", " "))


def _keywords(texts: list[str]) -> str:
    """Terms set in columns are read down each column."""
    rows = [line.split("\t") for line in "\n".join(texts).splitlines()]
    if any(mark in text for text in texts for mark in ";,"):
        return ";\n".join(texts).replace("\t", " ")
    return "\n".join(row[column] for column in range(max(map(len, rows))) for row in rows if column < len(row))


def _authors(texts: list[str]) -> str:
    text = _listed(texts)
    for slip, mended in _SLIPS_IN_NAMES:
        text = slip.sub(mended, text)
    return text


def _date(texts: list[str]) -> str:
    """DD-1473 asks for year, month and day, and often gets 870315 or 87/3/15."""
    text = _in_one_line(texts)
    found = re.fullmatch(r"([4-9]\d)(\d\d)(\d\d)|([4-9]\d)[/ ,.-]+(\d\d?)[/ ,.-]+(\d\d?)", text)
    return "19{}-{:0>2}-{:0>2}".format(*filter(None, found.groups())) if found else text


def _codes(texts: list[str]) -> str:
    return ", ".join(line for line in _listed(texts).splitlines() if re.search(r"\d", line))


def _classification(texts: list[str]) -> str:
    return found[0] if (found := _CLASSIFICATION.search(texts[0])) else ""


def _pagination(texts: list[str]) -> str:
    return next((line for line in texts[0].splitlines() if re.search(r"\d", line)), "")


def _dates_covered(texts: list[str]) -> str:
    text = " - ".join(texts)
    return text if re.search(r"\d", text) else ""


_TIDIERS: dict[str, Callable[[list[str]], str]] = {
    "title": _title,
    "date": _date,
    "abstract": _abstract,
    "keywords": _keywords,
    "authors": _authors,
    "pagination": _pagination,
    "dates_covered": _dates_covered,
    **dict.fromkeys(("contract_numbers", "isbns"), _listed),
    **dict.fromkeys((*_FUNDING, "accession_number"), _codes),
    **dict.fromkeys(
        (field for field in _AS_TYPED if field.endswith(("classification", "limitation"))), _classification
    ),
}
