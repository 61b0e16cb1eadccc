"""From the text of an entry to the fields of a reference."""

import re
import unicodedata
from dataclasses import asdict

from engine.entities.model import Reference
from engine.entities.references.authors import Byline, read_byline
from engine.entities.references.bodies import names_a_body
from engine.entities.references.likeness import DITTO, YEAR
from engine.entities.references.numbers import (
    find_doi,
    find_report_numbers,
    find_url,
    mended,
    read_designation,
    without_addresses,
)
from engine.entities.references.sources import find_locator, read_imprint
from engine.entities.references.titles import split_title

_LONGEST = 3000  # characters that are parsed
_DITTO = re.compile(rf"{DITTO}|(?i:idem|ibid)\b\.?|(?={YEAR}[a-z]?[.,] )")
_MONTH = r"(?:[A-Z][a-z]{2,8}\.? (?:\d\d?,? )?)"
_NO_DATE = r"n\. ?d\.?|(?i:in press|undated|no date|in review|in prep\w*\.?|submitted|forthcoming|variously dated)"
_DATE = re.compile(
    rf"[ .,:;]*(?:[(\[]{_MONTH}?(?:(?P<closed>{YEAR})[^()\[\]]{{0,22}}|{_NO_DATE})[)\]]"
    rf"|(?:(?P<open>{YEAR})(?:[a-z]|[–/-]\d{{2,4}})?|{_NO_DATE})(?=[.,:;]| [A-Z“\"‘]))(?P<mark>[.,:;]?) ?"
)
_YEAR = re.compile(rf"(?<![A-Za-z:.]){YEAR}(?![–-]\d|\.\d|/\d{{3}}| pp?\b)|(?<=[a-z]\.){YEAR}")
_SPACING_ACCENTS = {
    "¨": "\u0308",
    "´": "\u0301",
    "˜": "\u0303",
    "ˇ": "\u030c",
    "ˆ": "\u0302",
    "¸": "\u0327",
    "˚": "\u030a",
}
_LOOSE_ACCENT = re.compile(r"(?<=[aeiouncszAEIOU])[¨´˜ˇˆ¸˚](?=\w)| [¨´˜ˇˆ¸˚](?= |$)")


def parse_reference(text: str, previous: tuple[str, ...] = ()) -> Reference:
    """`previous` are the authors of the entry before, for which a dash stands."""
    whole = mended(_LOOSE_ACCENT.sub(_accent, text[:_LONGEST]))
    plain = unicodedata.normalize("NFC", without_addresses(whole)).lstrip("*•· ")
    designation = read_designation(plain)
    byline = _issuer(designation) if designation else _byline(plain, previous)
    year, mark, rest = _after_date(plain[byline.end :])
    title, source = split_title(rest, after=mark)
    numbers = find_report_numbers(source)
    imprint = asdict(read_imprint(_without(source, numbers), is_report=bool(numbers or designation)))
    first = [designation["number"]] if designation else []
    if byline.is_body and not (imprint["publisher"] or imprint["venue"]):
        imprint["publisher"] = byline.names[0]
    return Reference(
        text,
        authors=byline.names,
        title=title if sum(map(str.isalpha, title)) > 1 else None,
        year=year or (None if mark.startswith("year") else _year(_without(source, numbers)) or _year(title)),
        report_numbers=tuple(dict.fromkeys(first + [number for _, _, number in numbers])),
        doi=find_doi(whole),
        url=find_url(whole),
        **imprint,
    )


def _byline(text: str, previous: tuple[str, ...]) -> Byline:
    ditto = _DITTO.match(text)
    if ditto and (previous or ditto.end()):
        return Byline(previous, ditto.end(), is_body=len(previous) == 1 and names_a_body(previous[0]))
    return read_byline(text)


def _issuer(designation: re.Match[str]) -> Byline:
    acronym = re.match(r"[A-Z]{3,6}\b", designation["number"])
    name = designation["body"].strip() or (acronym[0] if acronym else "")
    is_body = names_a_body(name) and name not in ("RFC", "FIPS")
    return Byline((name,) if is_body else (), designation.end() - len(", "), is_body)


def _accent(found: re.Match[str]) -> str:
    """TeX draws an accent apart from its letter."""
    return _SPACING_ACCENTS.get(found[0], "")


def _after_date(text: str) -> tuple[int | None, str, str]:
    """The year if it comes next, the mark that the title follows, and the text from the title on."""
    if date := _DATE.match(text):
        year = date["closed"] or date["open"]
        return int(year) if year else None, f"year{date['mark']}", text[date.end() :]
    return None, mark if (mark := text.lstrip(".")[:1]) in (",", ":") else ".", text.lstrip(" .,:;")


def _without(text: str, numbers: list[tuple[int, int, str]]) -> str:
    """A body's acronym that starts a number is all that some references say of their publisher."""
    for start, end, _ in reversed(numbers):
        body = re.match(r"(?:NASA|NACA|NIST|NOAA|EPA|GAO|USDA|USGS|AIAA)\b", text[start:end])
        text = f"{text[:start].rstrip()}; {text[end:]}{f'; {body[0]}' if body else ''}"
    return text


def _year(text: str) -> int | None:
    """The one in brackets or beside the volume, since a page or a volume can look like a year; or else the last."""
    locator = find_locator(text)
    beside = re.search(YEAR, locator[0]) if locator else None
    if locator and beside and beside[0] not in (locator["volume"], (locator.groupdict().get("pages") or "")[:4]):
        return int(beside[0])
    years = re.findall(rf"\(({YEAR})[a-z]?\)", text) or _YEAR.findall(text)
    return int(years[-1]) if years else None
