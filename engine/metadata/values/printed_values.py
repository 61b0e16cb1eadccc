"""Reading a field's value from text that is known to hold it."""

import re
from collections.abc import Callable, Iterable

from engine.metadata.offers import Value
from engine.metadata.values.distribution import read_distribution
from engine.metadata.values.hyphenation import unbroken
from engine.metadata.values.identifiers import read_doi, read_isbns, read_issn
from engine.metadata.values.places import find_places, read_place
from engine.metadata.vocabulary import folded, vocabulary

LONGEST_ABSTRACT = 4000
_LONGEST_CELL = 2000
_LONGEST_ITEM = 80
_NOTHING = re.compile(r"(?i)\W*(?:n ?/ ?a|n\.?a|none|not applicable|same(?: as .*)?|see .*|tbd|unknown)?\W*")
_QUALIFIER = r"(?i:rev|revision|vol|volume|part|pt|no|suppl?|supplement|change|chg|version|ver|add|addendum|book)\b"
_BETWEEN_NUMBERS = re.compile(
    rf"[;\n]|,(?! ?{_QUALIFIER})| (?:and|&) (?=[A-Z]+[\d/-])"
    rf"|(?:(?<=\d)|(?<=\d[A-Z])) (?!{_QUALIFIER})(?=[A-Z]{{1,10}}(?: [A-Z]{{1,6}})?[/-]\S{{0,30}}\d)"
)
_NUMBER_LABEL = re.compile(r"(?i)^(?:(?:report|publication|document) )?(?:nos?\b\.?|numbers?\b|#):? ?")
_CONTRACT_LABEL = re.compile(
    r"(?i:^.*\b(?:contract|grant|award|agreement|order)s?\b(?: nos?\b\.?| numbers?| ?#)?:? ?)|^[CG][ :-] ?(?=[A-Z])"
)
_OTHER_FUNDING = re.compile(r"(?:WU|WBS|PE|PR|TA|RTOP|RTR)\b")  # work units, projects and tasks share the cell
_ABSTRACT_LABEL = re.compile(r"(?i)^(?:abstract\b[ :.—–-]*)?(?:\((?:maximum|limit|continue)[^)]{0,90}\) ?)?")
_STREET = re.compile(
    r"(?i)(?:^|,? )(?:\d{1,6}[A-Z]?,? (?!wing\b)\w|p\.? ?o\.? box|post office box|box \d|attn\b|mail (?:stop|code)"
    r"|(?:suite|room|building|bldg\.?|code|ms) [A-Z]?\d|https?:|www\.)"
)
_JOINING = re.compile(r"(?i)(?:.* )?(?:of|for|and|the|on|&)\n.*|.*\n(?:of|for|and|on|&) .*")
_NUMBERING = re.compile(r"(?i)[ ,;:]+((?:(?:no|number|vol|volume|v)\b\.? ?|#)?(?-i:[A-Z/-]{0,20})\d.*)")


def plain_number(text: str) -> str:
    """With plain hyphens, and no space beside a hyphen or slash."""
    hyphenated = re.sub(r" ?[‐‑‒–—−-]+ ?", "-", " ".join(text.split()))
    return re.sub(r" ?/ ?", "/", hyphenated).strip(" ,;:.")


def read_report_numbers(text: str) -> tuple[str, ...]:
    return _codes(_NUMBER_LABEL.sub("", item) for item in _numbers(text))


def read_contract_numbers(text: str) -> tuple[str, ...]:
    return _codes(_CONTRACT_LABEL.sub("", item) for item in _numbers(text) if not _OTHER_FUNDING.match(item))


def _numbers(text: str) -> list[str]:
    lines = "\n".join(filter(None, map(plain_number, text[:_LONGEST_CELL].splitlines())))
    whole = re.sub(rf"\n(?={_QUALIFIER})", " ", re.sub(r"(?<=[/-])\n|\n(?=[/-])", "", lines))
    return [item.strip() for item in _BETWEEN_NUMBERS.split(whole)]


def _codes(items: Iterable[str]) -> tuple[str, ...]:
    codes = (item.strip(" -.") for item in items if re.search(r"\d", item) and not _NOTHING.fullmatch(item))
    return tuple(dict.fromkeys(code for code in codes if 1 < len(code) <= _LONGEST_ITEM))


def read_keywords(text: str) -> tuple[str, ...]:
    """Parted by the strongest mark that the text has: a term may hold a comma, and may run over a line's end."""
    lines = text[:_LONGEST_CELL].splitlines()
    whole = unbroken(lines)
    mark = next(
        (
            mark
            for mark in (r"[;•·∙⋅|]| \.(?: |$)", " — ", ",", r" [–—-] |—| / ")
            if re.search(mark, whole.rstrip(";,"))
        ),
        None,
    )
    terms = (" ".join(term.split()).strip(' .,;*"') for term in (re.split(mark, whole) if mark else lines))
    kept = (term.removeprefix("and ") for term in terms if len(term) <= _LONGEST_ITEM and not _NOTHING.fullmatch(term))
    return tuple(dict.fromkeys(kept))


def read_abstract(text: str) -> str | None:
    whole = _ABSTRACT_LABEL.sub("", unbroken(text[: 2 * LONGEST_ABSTRACT].splitlines()))
    if len(whole) > LONGEST_ABSTRACT:
        whole = whole[: whole.rfind(". ", 0, LONGEST_ABSTRACT) + 1 or LONGEST_ABSTRACT]
    return None if len(whole) < 40 and _NOTHING.fullmatch(whole) else whole


def read_publisher(text: str) -> str | None:
    """The levels of the body's name, parted by commas, without its address."""
    name = ""
    for line in (" ".join(line.split()) for line in text[:_LONGEST_CELL].splitlines() if line.strip()):
        address = [place.start for place in find_places(line)] + [street.start() for street in _STREET.finditer(line)]
        if part := line[: min(address, default=len(line))].strip(" ,;:•|"):
            runs_on = _JOINING.fullmatch(f"{name}\n{part}") or folded(part) in vocabulary("body_words")
            name += f"{' ' if runs_on else ', '}{part}" if name else part
        if address and name:
            break
    return None if _NOTHING.fullmatch(name) else name


def read_series(text: str) -> str | None:
    """ "Open-File Report 2021-1010" becomes "Open-File Report ; 2021-1010"."""
    line = _phrase(text) or ""
    numbering = _NUMBERING.search(line)
    return f"{line[: numbering.start()]} ; {plain_number(numbering[1]).lstrip('# ')}" if numbering else line or None


def _phrase(text: str) -> str | None:
    line = " ".join(text[:_LONGEST_CELL].split()).strip(" ,;:")
    return None if _NOTHING.fullmatch(line) else line


def _distribution(text: str) -> str | None:
    return read_distribution(line) if (line := _phrase(unbroken(text[:_LONGEST_CELL].splitlines()))) else None


READERS: dict[str, Callable[[str], Value | None]] = {
    "report_numbers": read_report_numbers,
    "contract_numbers": read_contract_numbers,
    "keywords": read_keywords,
    "isbns": read_isbns,
    "issn": read_issn,
    "doi": read_doi,
    "place": read_place,
    "distribution": _distribution,
    "edition": _phrase,
    "series": read_series,
    "abstract": read_abstract,
    "publisher": read_publisher,
}
