"""What follows a title: the journal or book, the place in it, and the publisher."""

import re
from dataclasses import dataclass

from engine.entities.references.authors import read_byline
from engine.entities.references.bodies import names_a_body
from engine.entities.references.likeness import MONTH, YEAR

_PAGE = r"[A-Za-z]{0,3}\d{1,8}[A-Za-z]?"
_PAGES = rf"(?P<pages>{_PAGE}(?: ?[–—−‐?-]{{1,2}} ?{_PAGE})?)"
_ISSUE = r"(?: ?\((?P<issue>[^()]{1,16})\))"
_VOLUME = r"(?P<volume>[A-Z]?\d{1,4}[A-Z]?)"
_DATE = rf"{YEAR}[a-z]?(?:,? {MONTH}(?:[ /-]\w{{1,3}})?)?"
_NEW = r"(?:(?<![\w–-])|(?<=[a-z]{4}))"  # a text layer may lose the space after italics
_LOCATORS = tuple(
    re.compile(pattern)
    for pattern in (
        r"\b(?:[Vv]ol(?:ume|\.)?|v\.) ?(?P<volume>[A-Z]{0,3}-?\d+[A-Z]?|[IVXL]+\b)"
        r"(?:[,.]? ?\(?(?:[Nn]os?\.?|[Ii]ssue) ?(?P<issue>[\w–/-]+))?",
        rf"(?<![:\d])\(?{_DATE}\)? ?[;,] ?(?!{YEAR}\.?$){_VOLUME}{_ISSUE}?(?: ?Suppl\.? ?\d*)?"
        rf"(?: ?[:,] ?(?:pp?\. ?)?{_PAGES}|(?=\.|$))",
        rf"{_NEW}{_VOLUME}(?:(?: \(|, (?:no\. )?)(?P<issue>\d\d?(?:[–-]\d\d?)?)\)?)?,? \((?:{MONTH} )?{YEAR}\)[,:]? "
        rf"(?:pp?\. ?)?{_PAGES}",
        rf"{_NEW}(?!{YEAR}, pp){_VOLUME}{_ISSUE}? ?[:,] ?(?:pp?\. ?)?(?!{YEAR}(?:[.)]|$)){_PAGES}(?!\w| pp?\b)",
        rf"{_NEW}{_VOLUME} ?\((?P<issue>\d{{1,3}}(?:[–-]\d+)?)\)",
        rf"(?<=[a-z.,] )(?<!pp\. )(?<! p\. )(?<!\d\. )(?P<volume>\d{{1,3}})(?=(?:,? \(?{YEAR}\)?)?\.?$)",
    )
)
_NO_VOLUME = re.compile(
    rf"(?<!\d{{4}} ){MONTH} \d\d?(?: ?[–-] ?\d\d?)?\b|\b\d\d?[–-]\d\d? {MONTH}"
    r"|\b(?:[Vv]ersion|Chg|No\.|Region|Part) \d+(?=\.|$)"
)
_PAGE_RANGE = re.compile(rf"\b(?:pp?\.|pages|pp) ?{_PAGES}")
_ANY_RANGE = re.compile(rf"[,:] (?!{YEAR}[–-]{YEAR})(?P<pages>\d{{1,5}} ?[–-]{{1,2}} ?\d{{1,5}})\b")
_IN = re.compile(r"(?:In:? |in:? (?!press|prep)|En:? |(?:Paper )?[Pp]resented at:? (?:the )?)")
_EDITORS = re.compile(r".{3,200}?(?:\((?:[Ee]ds?|[Ee]ditors?)\.?\)|\b(?:eds?\.|editors?|comps?\.))[.,:]? ")
_END_OF_VENUE = re.compile(
    rf"[,.:;]? \(?(?:pp?\.|pages|[Vv]ol\b|volume|[Ee]dited by|{YEAR}[.;)]|{YEAR}$)"
    r"|(?<=[a-z]{5})\. |(?<=\))[.,] |, (?=\d|[A-Z][a-z]+,)|; |: (?=[A-Z][a-z]+(?: [A-Z][a-z]+)?,)"
)
_GATHERING = re.compile(
    r"(?i)proc\b|proceedings|conference|symposium|workshop|journal|arxiv|biorxiv|transactions|meeting|advances in"
)
_PHRASES = re.compile(r"(?<!\b[A-Z])(?<!\bDept)(?<!\bDep)(?<!\bUniv)(?<!\bGov)(?<!\bSt)\.(?: |$)|[,;:] |[()]")
_PUBLISHER = re.compile(
    r"\b(?:Press|Publish\w+|Books|Verlag|Springer|Wiley|Elsevier|McGraw|Prentice|Routledge|Addison|Kluwer|Sage|Chapman|Pearson"
    r"|Blackwell|Academic|O['’]Reilly|Dover|Macmillan|Freeman|Sons|Univ|SIAM|ACM$|IEEE$)\b"
)
_AFTER_PLACE = re.compile(
    r"(?:^|[.(,] ?)(?P<place>[A-Z][A-Za-z. ]{2,25})(?:, [A-Z][A-Za-z. ]{1,14}| \([A-Z]{2}\))?: "
    rf"(?!{MONTH})(?P<name>[A-Z](?:\b[A-Z]\.|Dept\.|\.S\.|[^.;:()\d]){{2,160}})"
)
_AROUND_PUBLISHER = re.compile(
    r"^(?:Prepared|Published|Submitted) (?:by|for|to) (?:the )?|(?<=Geological Survey) [^,]*"
)
_TRIMMED = " .,;:("


@dataclass(frozen=True, slots=True)
class Imprint:
    venue: str | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    publisher: str | None = None


def find_locator(text: str) -> re.Match[str] | None:
    """The volume of a journal, with what is printed beside it."""
    masked = _NO_VOLUME.sub(lambda found: "#" * len(found[0]), text)
    return next((found for pattern in _LOCATORS if (found := pattern.search(masked))), None)


def read_imprint(text: str, *, is_report: bool) -> Imprint:
    """From a text that has lost its report numbers."""
    locator = None if is_report else find_locator(text)
    parts = locator.groupdict() if locator else {}
    ranged = _PAGE_RANGE.search(text) or (None if is_report else _ANY_RANGE.search(text))
    pages = parts.get("pages") or (ranged and ranged["pages"])
    if within := _IN.match(text):
        venue, rest = _container(text[within.end() :])
    elif locator:
        venue, rest = re.sub(rf"[,.]? \(?{_DATE}\)?[.,;]? ?$", "", text[: locator.start()]), ""
    elif _GATHERING.search(text[:100]) and not is_report:
        venue, rest = _container(text)
    else:
        venue, rest = "", text
    pages = re.sub(r" ?[–—−‐?-]+ ?", "-", pages) if pages else None
    return Imprint(venue.strip(_TRIMMED) or None, parts.get("volume"), parts.get("issue"), pages, _publisher(rest))


def _container(text: str) -> tuple[str, str]:
    if read_byline(text).names and (editors := _EDITORS.match(text)):
        text = text[editors.end() :]
    end = _END_OF_VENUE.search(text)
    return (text[: end.start()], text[end.start() :]) if end else (text, "")


def _publisher(text: str) -> str | None:
    """Of a body and its parts, which follow one another with commas between, all are kept."""
    if (placed := _AFTER_PLACE.search(text)) and not _is_publisher(placed["place"].rpartition(". ")[2]):
        first, *others = placed["name"].strip(_TRIMMED).split(", ")
        return ", ".join([first, *filter(names_a_body, others)])
    phrases = [phrase.strip(" ,") for phrase in _PHRASES.split(text)]
    for place, phrase in enumerate(phrases):
        if _is_publisher(phrase):
            parts = [each for each in phrases[place + 1 : place + 3] if _is_publisher(each) and f", {each}" in text]
            return _AROUND_PUBLISHER.sub("", ", ".join([phrase, *parts]))
    return None


def _is_publisher(phrase: str) -> bool:
    if not phrase[:1].isupper() or len(phrase) > 120 or re.search(r"\d", phrase) or phrase in ("USA", "U.S.", "U.S.A."):
        return False
    return bool(_PUBLISHER.search(phrase)) or names_a_body(phrase)
