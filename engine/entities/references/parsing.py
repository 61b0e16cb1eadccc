"""From the text of an entry to the fields of a reference."""

import re
import unicodedata
from dataclasses import asdict, replace

from engine.entities.model import Reference
from engine.entities.references.addresses import find_doi, find_url, mended, without_addresses
from engine.entities.references.authors import Byline, read_byline
from engine.entities.references.bodies import is_only_a_body, names_a_body
from engine.entities.references.likeness import DITTO, YEAR
from engine.entities.references.report_numbers import ReportNumber, find_report_numbers, read_designation
from engine.entities.references.sources import find_locator, read_imprint
from engine.entities.references.titles import split_title
from engine.metadata.accents import ACCENTS

_LONGEST = 3000  # characters that are parsed
_DITTO = re.compile(rf"{DITTO}|(?i:idem|ibid)\b\.?|(?={YEAR}[a-z]?[.,] )")
_MONTH = r"(?:[A-Z][a-z]{2,8}\.? (?:\d\d?,? )?)"
_DAY_ALONE = re.compile(r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.? \d\d?")
_NO_DATE = r"n\. ?d\.?|(?i:in press|undated|no date|in review|in prep\w*\.?|submitted|forthcoming|variously dated)"
_DATE = re.compile(
    rf"[ .,:;]*(?:[(\[]{_MONTH}?(?:(?P<closed>{YEAR})[^()\[\]]{{0,22}}|{_NO_DATE})[)\]]"
    rf"|(?:(?P<open>{YEAR})(?:[a-z]|[–/-]\d{{2,4}})?|{_NO_DATE})(?=[.,:;]| [A-Z“\"‘]))(?P<mark>[.,:;]?) ?"
)
_MORE_NAMES = re.compile(rf"[^\d:“\"]{{1,600}}?(?=[.,]? \({YEAR}[a-z]?\)[.,]? \D|[.,] {YEAR}[a-z]?[.,] \D|,? [“\"]\w)")
_LAST_NAME = re.compile(r",? (?:and|&) [^\d,.:“\"(]{2,40}(?=[.,:] | \()")
_YEAR = re.compile(rf"(?<![A-Za-z:.]){YEAR}(?![–-]\d|\.\d|/\d{{3}}| pp?\b)|(?<=[a-z]\.){YEAR}")
_DAY = re.compile(r"\bdated \d\d?-\d\d?-(\d{4})\b")
_LOOSE_ACCENT = re.compile(r"(?<=[aeiouncszAEIOU])[¨´˜ˇˆ¸˚](?=\w)| [¨´˜ˇˆ¸˚](?= |$)")  # as TeX draws them
_ISSUER = re.compile(r"(?:NASA|NACA|NIST|NOAA|EPA|GAO|USDA|USGS|AIAA)\b")


def parse_reference(text: str, previous: tuple[str, ...] = ()) -> Reference:
    """`previous` are the authors of the entry before, for which a dash stands."""
    whole = mended(_LOOSE_ACCENT.sub(lambda found: ACCENTS.get(found[0], ""), text[:_LONGEST]))
    plain = unicodedata.normalize("NFC", without_addresses(whole)).lstrip("*•· ")
    byline = Byline() if read_designation(plain) else _byline(plain, previous)
    year, after, rest = _after_date(plain[byline.end :])
    designation = read_designation(rest)
    if designation:
        byline, after, rest = byline if byline.names else _issuer(designation), ",", rest[designation.end() :]
    work = _work(rest, after, designation["number"] if designation else None)
    if byline.is_body and _starts_with_its_title(byline.names[0], work):
        issuer = None if _DAY_ALONE.fullmatch(work.title or "") else work.title
        byline, work = Byline(), replace(work, title=byline.names[0], publisher=issuer or work.publisher)
    if byline.is_body and not work.venue and (not work.publisher or _ISSUER.fullmatch(work.publisher)):
        work = replace(work, publisher=byline.names[0])
    year = year or (None if after.startswith("year") else work.year)
    return replace(work, text=text, authors=byline.names, year=year, doi=find_doi(whole), url=find_url(whole))


def _starts_with_its_title(name: str, work: Reference) -> bool:
    """In an entry with no author, the title stands in the author's place, and a date or the issuer in its own."""
    title = work.title or ""
    is_issuer = is_only_a_body(title) and not (is_only_a_body(name) or work.publisher or work.venue)
    return len(name.split()) > 2 and (is_issuer or bool(_DAY_ALONE.fullmatch(title)))


def _work(text: str, after: str, number: str | None) -> Reference:
    """What the text says from the title on."""
    title, source = split_title(text, after=after)
    found = find_report_numbers(source)
    numbers = tuple(dict.fromkeys(filter(None, (number, *(each.text for each in found)))))
    source = _without(source, found)
    return Reference(
        text,
        title=title if sum(map(str.isalpha, title)) > 1 else None,
        year=_year(source) or _year(title),
        report_numbers=numbers,
        **asdict(read_imprint(source, is_report=bool(numbers))),
    )


def _byline(text: str, previous: tuple[str, ...]) -> Byline:
    ditto = _DITTO.match(text)
    if ditto and (previous or ditto.end()):
        return Byline(previous, ditto.end(), is_body=len(previous) == 1 and names_a_body(previous[0]))
    byline = read_byline(text)
    if byline.names and (last := _LAST_NAME.match(text, byline.end)):
        return replace(byline, end=last.end())
    more = None if byline.is_body or _DATE.match(text, byline.end) else _MORE_NAMES.match(text, byline.end)
    return replace(byline, end=more.end()) if more and _are_names(more[0]) else byline


def _are_names(text: str) -> bool:
    """That could not be read, as after a slip of OCR. They must not be taken for the title."""
    words = re.findall(r"[^\W\d_]+", text)
    initials = sum(word.isupper() and len(word) <= 3 for word in words)
    is_a_journal = re.search(r"\b[A-Z][a-z]+\. [A-Z][a-z]", text)
    return not is_a_journal and (initials >= len(words) / 3 or words[-1:] == ["al"])


def _issuer(designation: re.Match[str]) -> Byline:
    acronym = re.match(r"[A-Z]{3,6}\b", designation["number"])
    name = designation["body"].strip() or (acronym[0] if acronym else "")
    return Byline((name,), is_body=True) if names_a_body(name) and name not in ("RFC", "FIPS") else Byline()


def _after_date(text: str) -> tuple[int | None, str, str]:
    """The year if it comes next, what the title follows, and the text from the title on."""
    if date := _DATE.match(text):
        year = date["closed"] or date["open"]
        return int(year) if year else None, f"year{date['mark']}", text[date.end() :]
    mark = text.lstrip(".")[:1]
    return None, mark if mark in (",", ":") else ".", text.lstrip(" .,:;")


def _without(text: str, numbers: list[ReportNumber]) -> str:
    """The acronym that starts a number is kept, since it is all that some references say of their publisher."""
    for start, end, _ in reversed(numbers):
        issuer = _ISSUER.match(text, start)
        text = f"{text[:start].rstrip()}; {text[end:]}{f' ({issuer[0]})' if issuer else ''}"
    return text


def _year(text: str) -> int | None:
    """The one in brackets or beside the volume, since a page or a volume can look like a year; or else the last."""
    locator = find_locator(text)
    beside = re.search(YEAR, locator[0]) if locator else None
    if locator and beside and beside[0] not in (locator["volume"], (locator.groupdict().get("pages") or "")[:4]):
        return int(beside[0])
    years = re.findall(rf"\(({YEAR})[a-z]?\)", text) or _YEAR.findall(text) or _DAY.findall(text)
    return int(years[-1]) if years else None
