"""The authors that a reference starts with."""

import re
from dataclasses import dataclass

from engine.entities.references.bodies import leading_body, names_a_body
from engine.entities.references.likeness import CAPITAL, PARTICLE, YEAR
from engine.metadata.names.parts import is_given_name, names_a_thing, recased

_MOST = 200
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f´¨˜ˇ`ˆ¸˚˘˙?])"
_WORD = rf"(?:{CAPITAL}{_LETTER}{{1,24}}(?:['’‐-] ?{_LETTER}{{1,24}}){{0,3}}|{CAPITAL}['’] ?{_LETTER}{{2,24}})"
_PART = rf"{PARTICLE}{{0,3}}{_WORD}"
_FAMILY = rf"(?P<family>{_PART}(?: (?:[yei] )?{_PART}){{0,2}}?)"
_DOTTED = (
    rf"(?:{CAPITAL}|Th|Ch|Ph|Yu|Wm)(?:-[A-Za-z])?\.(?:(?: ?- ?[^\W\d_]| ?{CAPITAL})\.){{0,4}}"
    rf"(?: ?-?{CAPITAL}(?=[,;]| \(| and ))?"
)
_BARE = rf"{CAPITAL}(?:[-‐ ]?{CAPITAL}|-[a-z]){{0,3}}(?![\w’'-])"
_SUFFIX = r"(?:,? (?P<suffix>Jr|Sr|II|III|IV|2nd|3rd)\b\.?)?"
_STOP = r"(?=[,;:.]| ?[(\[“\"‘]| (?:and|AND|&|y|et) | \d|$)"
_END = rf"{_SUFFIX}(?:{_STOP}|(?<=\.))"
_FORMS = {
    "inverted": re.compile(  # Orlen, T. B.
        rf"{_FAMILY}(?:,? Jr\.?)?(?:, ?|\. (?=\w\. ?\w\.,))"
        rf"(?P<given>{_DOTTED}(?: (?:de|van|von|da)(?: der)?(?=[,.]))?|{_BARE}{_STOP}){_SUFFIX}"
    ),
    "medical": re.compile(  # Orlen TB
        rf"{_FAMILY}(?: Jr\.?)? (?P<given>{_DOTTED}(?=[,;:]| \(| \d| and | & | et )|{_BARE}){_END}"
    ),
    "initials": re.compile(rf"(?P<given>{_DOTTED}|{_BARE}(?= )) ?{_FAMILY}{_END}"),  # T. B. Orlen
    "spelled": re.compile(  # Thomas B. Orlen
        rf"(?P<given>(?:{_DOTTED} )?{_WORD}(?: {_DOTTED}| {_BARE}| \({_WORD}\))?) {_FAMILY}{_END}"
    ),
    "catalog": re.compile(  # Orlen, Thomas B.
        rf"{_FAMILY}, (?P<given>(?:{_DOTTED} )?{_WORD}(?: {_WORD})?(?: {_DOTTED}| {CAPITAL}\b)?){_END}"
    ),
}
_MAY_FOLLOW = {
    "inverted": ("inverted", "initials", "catalog", "medical", "spelled"),
    "medical": ("medical", "inverted"),
    "initials": ("initials", "spelled"),
    "spelled": ("spelled", "initials"),
    "catalog": ("inverted", "initials", "spelled", "catalog"),
}
_BETWEEN = re.compile(r"\.?(?:[,;]? ?(?P<last>(?:and|AND|&|y)(?= ))|[,;],?(?: ?(?:…|\. ?\. ?\.))?) ?")
_TAILS = (
    re.compile(r"(?i)[,;.]? ?(?:(?:and |& )?(?:et\.? ?al\b\.?|others|\d+ others|co-?authors)|y otros)"),
    re.compile(r"(?i)[,.]? ?\((?:eds?\.?|editors?|comps?\.|[\w ]{2,30} Collaboration)\)"),
    re.compile(r"(?i)[,.]? (?:(?:tech\. )?(?:eds?|comps?|coords?)\.|editors?\b|compilers?\b)"),
    re.compile(
        r"[,;] (?:(?:and|for|on behalf of) (?:the )?)?[A-Z][\w -]{3,80} (?:Group|Investigators|Consortium)(?=[.:])"
    ),
)
_DATE_NEXT = re.compile(rf"[.,:;]? ?[(\[]?{YEAR}")
_AGENCY = re.compile(r"(?:U\.? ?S\.?|USDA|NASA|NOAA|NIST)\b|.*\b(?:EPA|USA|DOT|DOE|RFC)$")
_REST_OF_JOURNAL = re.compile(r"\. (?:[A-Z][a-z]*\. ){0,4}\(?\d(?!\d{3}[a-z]?\. )")


@dataclass(frozen=True, slots=True)
class Byline:
    names: tuple[str, ...] = ()
    end: int = 0
    is_body: bool = False


def read_byline(text: str) -> Byline:
    persons = max((_persons(text, form) for form in _FORMS), key=lambda byline: byline.end)
    if len(persons.names) > 1 or (persons.names and ("." in persons.names[0] or _DATE_NEXT.match(text, persons.end))):
        return persons
    body = leading_body(text)
    if body and (not persons.names or (len(body) > persons.end and names_a_body(body))):
        return Byline((body,), len(body), is_body=True)
    return persons


def _persons(text: str, style: str) -> Byline:
    """`style` is the form of the first name."""
    names: list[str] = []
    start = end = 0
    is_last = False
    while len(names) < _MOST and (found := _person(text, start, style, is_last=is_last)):
        names.append(_name(found))
        end = found.end()
        if is_last or not (between := _BETWEEN.match(text, end)):
            break
        start, is_last = between.end(), bool(between["last"])
    for tail in _TAILS if names else ():
        end = more.end() if (more := tail.match(text, end)) else end
    return Byline(tuple(names), end)


def _person(text: str, start: int, style: str, *, is_last: bool) -> re.Match[str] | None:
    """A title or a journal after the last name can have the shape of one more."""
    for form in _MAY_FOLLOW[style] if start else (style,):
        if not (found := _FORMS[form].match(text, start)) or _AGENCY.match(found[0]):
            continue
        if form in ("inverted", "medical"):
            return found
        if (
            _has_initials_first(found, is_last=is_last)
            if form == "initials"
            else _is_spelled(found, style, is_last=is_last)
        ):
            return found
    return None


def _goes_on(found: re.Match[str]) -> bool:
    return bool(_BETWEEN.match(found.string, found.end()) or _DATE_NEXT.match(found.string, found.end()))


def _has_initials_first(found: re.Match[str], *, is_last: bool) -> bool:
    given = found["given"]
    is_journal = given == "J." and not is_last and _REST_OF_JOURNAL.match(found.string, found.end())
    is_title = given == "A" and not (is_last or _goes_on(found))
    return not (is_journal or is_title or ("." not in given and names_a_body(found[0])))


def _is_spelled(found: re.Match[str], style: str, *, is_last: bool) -> bool:
    if re.match(r"(?:The|An|On|In) ", found[0]) or names_a_body(found[0]):
        return False
    if re.search(r"[a-z] [A-Z]{2,4}\b", found["family"]):  # initials, as in "Orlen TB, Vask M."
        return False
    is_usual = style in ("spelled", "catalog")
    if is_given_name(found["given"]) and (is_last or is_usual):
        return True
    if is_last or found.start() == 0:
        has_more = style == "spelled" and found.string.startswith((", ", " and "), found.end())
        return has_more or not names_a_thing(found[0].replace(",", "").split())
    return _goes_on(found) if is_usual else style != "initials" and bool(_DATE_NEXT.match(found.string, found.end()))


def _name(found: re.Match[str]) -> str:
    given = found["given"]
    if given.isupper() and "." not in given and len(given) <= 5 and found.re is not _FORMS["catalog"]:
        given = re.sub(r"(\w) ?", r"\1.", given)
    name = f"{given} {' '.join(recased(found['family'].split()))}"
    return f"{name}, {suffix}{'.' * suffix.endswith('r')}" if (suffix := found["suffix"]) else name
