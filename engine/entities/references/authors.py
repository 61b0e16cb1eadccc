"""The authors that a reference starts with."""

import re
from dataclasses import dataclass

from engine.entities.references.likeness import CAPITAL, PARTICLE, YEAR
from engine.metadata.names.parts import is_given_name, names_a_thing, recased
from engine.metadata.vocabulary import vocabulary, words

_MOST = 200
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f´¨˜ˇ`ˆ¸˚˘˙?])"
_WORD = rf"{CAPITAL}{_LETTER}{{1,24}}(?:['’‐-] ?{_LETTER}{{1,24}}){{0,3}}|{CAPITAL}['’] ?{_LETTER}{{2,24}}"
_PART = rf"{PARTICLE}{{0,3}}(?:{_WORD})"
_FAMILY = rf"(?P<family>{_PART}(?: (?:[yei] )?{_PART}){{0,2}}?)"
_DOTTED = rf"(?:{CAPITAL}|Th|Ch|Ph|Yu|Wm)(?:-[A-Za-z])?\.(?:(?: ?- ?[^\W\d_]| ?{CAPITAL})\.){{0,4}}(?: ?-?{CAPITAL}(?=[,;]| \(| and ))?"
_BARE = rf"{CAPITAL}(?:[-‐ ]?{CAPITAL}|-[a-z]){{0,3}}(?![\w’'-])"
_SUFFIX = r"(?:,? (?P<suffix>Jr|Sr|II|III|IV|2nd|3rd)\b\.?)?"
_GIVEN = rf"(?:{_WORD})(?: (?:{_WORD}))?(?: {_DOTTED}| {CAPITAL}\b)?"
_ENDS = r"(?=[,;:.]| ?[(\[“\"‘]| (?:and|AND|&|y|et|with) | \d|$)"
_FORMS = {
    "inverted": rf"{_FAMILY}(?:,? Jr\.?)?, ?(?P<given>{_DOTTED}(?: (?:de|van|von|da)(?: der)?(?=[,.]))?|{_BARE}{_ENDS}){_SUFFIX}",
    "medical": rf"{_FAMILY}(?: Jr\.?)? (?P<given>{_DOTTED}(?=[,;:]| \(| \d| and | & | et )|{_BARE}){_SUFFIX}(?:{_ENDS}|(?<=\.))",
    "initials": rf"(?P<given>{_DOTTED}|{_BARE}(?= )) ?{_FAMILY}{_SUFFIX}(?:{_ENDS}|(?<=\.))",
    "spelled": rf"(?P<given>(?:{_DOTTED} )?(?:{_WORD})(?:-?(?: {_DOTTED}| {_BARE}| \((?:{_WORD})\)))?) {_FAMILY}{_SUFFIX}(?:{_ENDS}|(?<=\.))",
    "catalog": rf"{_FAMILY}, (?P<given>{_GIVEN}){_SUFFIX}(?:{_ENDS}|(?<=\.))",
}
_PATTERNS = {form: re.compile(pattern) for form, pattern in _FORMS.items()}
_MAY_FOLLOW = {
    "inverted": ("inverted", "initials", "catalog", "medical", "spelled"),
    "medical": ("medical", "inverted"),
    "initials": ("initials", "spelled"),
    "spelled": ("spelled", "initials"),
    "catalog": ("inverted", "initials", "spelled", "catalog"),
}
_BETWEEN = re.compile(r"\.?(?:[,;]? ?(?P<last>(?:and|AND|&|y|with)(?= ))|[,;](?: ?(?:…|\. ?\. ?\.))?) ?")
_OTHERS = re.compile(r"[,;.]? ?(?:(?:and |& )?(?:et\.? ?al\b\.?|others|\d+ others|co-?authors)|y otros)", re.I)
_ROLE = re.compile(
    r"[,.]? ?(?:\((?:eds?|editors?|comps?)\.?\)|(?:tech\. )?(?:eds?|comps?|coords?)\.|editors?\b|compilers?\b)", re.I
)
_DATE_NEXT = re.compile(rf"[.,:;]? ?[(\[]?{YEAR}")
_BODY_END = re.compile(
    rf"[.,:]? ?[(\[](?:{YEAR}|n\.d)|[.,:]? (?:{YEAR}[a-z]?[.,:;]|n\.d\.|\[?undated|\[?variously)|[.,:]? [“\"‘]"
    r"|(?<!\b[A-Z])(?<!\bDept)(?<!\bInc)(?<!\bCo)(?<!\bSt)(?<!\bUniv)(?<!\bNatl)\.(?: |$)|: "
)
_BODY_DATED = re.compile(rf"(?:[.,] ?[(\[]?| [(\[])(?:{YEAR}[a-z]?(?:[.,:;)\]])|n\.d\.)")
_MORE_BODY_WORDS = frozenset(
    "organization organisation team consortium collaboration nations union network survey ministry bank government "  # noqa: SIM905
    "congress senate program programme project panel force army navy alliance associates initiative fund forum".split()
)
_LONGEST_BODY = 160


@dataclass(frozen=True, slots=True)
class Byline:
    names: tuple[str, ...] = ()
    end: int = 0
    is_body: bool = False


def read_byline(text: str) -> Byline:
    persons = max((_persons(text, form) for form in _FORMS), key=lambda byline: byline.end)
    body = _body(text)
    if not persons.names:
        return body
    is_cut_short = body.end > persons.end and not _DATE_NEXT.match(text, persons.end) and len(persons.names) == 1
    return (
        body
        if is_cut_short
        and _DATE_NEXT.match(text, body.end)
        and names_a_body(body.names[0])
        and "." not in persons.names[0]
        else persons
    )


def names_a_body(text: str) -> bool:
    plain = words(text)
    if text.startswith(("U.S.", "U. S. ", "US ", "United States")) or re.match(r"[A-Z]{3,10}\b(?! [A-Z]\b)", text):
        return True
    return not (vocabulary("body_words").isdisjoint(plain) and _MORE_BODY_WORDS.isdisjoint(plain))


def _persons(text: str, first_form: str) -> Byline:
    names: list[str] = []
    forms: tuple[str, ...] = (first_form,)
    start = end = 0
    is_last = False
    while len(names) < _MOST and (found := _person(text, start, forms, is_last=is_last or not names)):
        names.append(_name(found))
        end, forms = found.end(), _MAY_FOLLOW[first_form]
        if is_last or not (between := _BETWEEN.match(text, end)):
            break
        start, is_last = between.end(), bool(between["last"])
    if not names:
        return Byline()
    for tail in (_OTHERS, _ROLE):
        end = more.end() if (more := tail.match(text, end)) else end
    return Byline(tuple(names), end)


def _person(text: str, start: int, forms: tuple[str, ...], *, is_last: bool) -> re.Match[str] | None:
    for form in forms:
        if (found := _PATTERNS[form].match(text, start)) and _is_person(found, form, forms[0], is_last=is_last):
            return found
    return None


def _is_person(found: re.Match[str], form: str, usual: str, *, is_last: bool) -> bool:
    """A title or a journal after the last name can have the shape of one more."""
    text, given = found.string, found["given"]
    if form in ("inverted", "medical"):
        return not (given.replace(".", "") in ("US", "EPA", "USA") or re.match(r"(?:U\.? ?S\b|USDA|NASA)", found[0]))
    goes_on = bool(_BETWEEN.match(text, found.end()) or _DATE_NEXT.match(text, found.end()))
    if form == "initials":
        is_journal = (
            given == "J."
            and not is_last
            and re.match(r"\. (?:[A-Z][a-z]*\. ){0,4}\(?\d(?!\d{3}[a-z]?\. )", text[found.end() : found.end() + 40])
        )
        is_title = given == "A" and not goes_on
        return not (
            is_journal
            or is_title
            or given.replace(" ", "") in ("U.S.", "US")
            or ("." not in given and names_a_body(found[0]))
        )
    if re.match(r"(?:The|An|On|In|United States) ", found[0]) or names_a_body(found[0]):
        return False
    if is_given_name(given) and (is_last or usual in ("spelled", "catalog")):
        return True
    if found.start() == 0:
        return (goes_on and form == "spelled" and text[found.end()] == ",") or not names_a_thing(
            found[0].replace(",", "").split()
        )
    return (
        (is_last and not names_a_thing(found[0].split()))
        or (usual in ("spelled", "catalog") and goes_on)
        or bool(_DATE_NEXT.match(text, found.end()) and usual != "initials")
    )


def _name(found: re.Match[str]) -> str:
    given = found["given"]
    if given.isupper() and "." not in given and len(given) <= 5 and found.re is not _PATTERNS["catalog"]:
        given = re.sub(r"(\w) ?", r"\1.", given)
    family = " ".join(recased(found["family"].split()))
    suffix = found["suffix"] and f", {found['suffix']}{'.' if found['suffix'] in ('Jr', 'Sr') else ''}"
    return f"{given} {family}{suffix or ''}"


def _body(text: str) -> Byline:
    """Whatever stands before the date; where the date comes later, only what is plainly the name of a body."""
    end = _BODY_END.search(text, 0, _LONGEST_BODY)
    dated = _BODY_DATED.search(text, 0, _LONGEST_BODY)
    if dated and (not end or end.start() >= dated.start() or _are_bodies(text[: dated.start()])):
        name = text[: dated.start()]
        if (
            len(text) - dated.end() > 12
            and not re.search(r"\d[,:;] |http", name)
            and (name.count(",") < 2 or _are_bodies(name))
        ):
            return Byline((name,), len(name), is_body=True) if name else Byline()
    name = text[: end.start()] if end else ""
    for candidate in (name, text[:_LONGEST_BODY].partition(", ")[0]):
        is_short = (
            candidate.count(",") < 2
            and len(candidate) < min(len(text) - 8, 110)
            and not re.search(r"\d|http", candidate)
        )
        if (
            candidate
            and is_short
            and _is_capitalised(candidate)
            and _are_bodies(candidate)
            and _ends_as_a_body(candidate)
        ):
            return Byline((candidate,), len(candidate), is_body=True)
    return Byline()


def _are_bodies(text: str) -> bool:
    parts = re.split(r"(?<=[a-z)]{2})[.,] |(?<=[A-Z]{3})[.,] ", text)
    return (
        names_a_body(parts[0])
        and all(names_a_body(part) or len(part) < 12 for part in parts[1:])
        and _is_capitalised(text)
    )


def _is_capitalised(text: str) -> bool:
    return sum(word.islower() and len(word) > 4 for word in text.split()) == 0


def _ends_as_a_body(name: str) -> bool:
    """Unlike a title that starts with an acronym."""
    return len(name.split()) <= 3 or names_a_body(name.lower()) or name.startswith(("U.S.", "US "))
