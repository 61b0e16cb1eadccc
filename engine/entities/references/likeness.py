"""How much a piece of text looks like one reference."""

import re
from functools import lru_cache

CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ŽȘȚ]"
PARTICLE = r"(?:(?i:van|von|vander|de[lnr]?|della|d[aiou]s?|l[ae]|los|te[nr]|el|al|st\.?|zur?)[ -]|[dl]['’] ?)"
YEAR = r"(?<![\d/–-])(?:1[6-9]\d\d|20[0-4]\d)(?!\d)"
MONTH = r"\b(?:Jan|Feb|Mar|Apr|May|June?|July?|Aug|Sept?|Oct|Nov|Dec)(?:uary|ruary|ch|il|ust|ember|tember|ober)?\b\.?"
DITTO = r"(?:[-_—–―─]{2,}(?: [-_—–―─]+){0,5}|[—―⸺⸻])"
_WORD = rf"{CAPITAL}[^\s\d,.;:()]{{1,25}}"
_FAMILY = rf"{PARTICLE}{{0,2}}{_WORD}(?: {PARTICLE}{{0,2}}{_WORD}){{0,2}}"
_PERSON = re.compile(
    rf"""[*•]?\ ?(?:{_FAMILY}(?:,\ ?{CAPITAL}(?:[.,-]|[A-Z]{{0,2}}\b)
        |\ {CAPITAL}[A-Z-]{{0,3}}(?:[.,:;]|\ \(|\ \d|\ and|\ &|\ et)
        |,?\ et\ al)|(?:{CAPITAL}\.[ -]{{0,2}}){{1,4}}{_FAMILY}(?=[,.:;]|\ [(&\d“"]|\ and\b|\ et\b|$)|{DITTO})""",
    re.VERBOSE,
)
_NAMES = re.compile(
    rf"{_WORD}(?:,? (?:{CAPITAL}\.? ?){{0,3}}{PARTICLE}{{0,2}}{_WORD}){{1,3}}(?: {CAPITAL}\.)?(?:[,.]| and | & | \()"
)
_DATED = re.compile(rf"[\[(]?{CAPITAL}.{{1,150}}?(?:[.,] ?\(?| \()(?:{YEAR}[a-z]?[.,):;]|n\.d\.|(?i:in press|undated))")
_PROGRAM = re.compile(rf"[a-z][\w-]{{1,25}}\. \((?:{YEAR}|n\.d\.)\)\. [A-Z]")  # its name stands for the author
_BODY = re.compile(
    r"(?:The )?(?:U\. ?S\. |US[A-Z]{0,4}\b|United States|(?:National|Federal|Department of|Office of|Bureau of) [A-Z]"
    r"|Executive Order|Public Law|(?:Title )?\d+ (?:C\.?F\.?R|U\.?S\.?C)|[A-Z]{3,6}(?: [A-Z]{1,3}"
    r"| [A-Z][a-z]+){0,2} [A-Z-]{0,3}\d)"
)
_YEAR = re.compile(rf"{YEAR}|\bn\.d\.|[Ii]n [Pp]ress|[Uu]ndated|[Ss]ubmitted|forthcoming|dated \d\d?-\d")
_SOURCE = re.compile(
    r"\d ?[:,] ?[A-Za-z]?\d+ ?[–—−-]+ ?[A-Za-z]?\d|\d ?\(\d[\d–-]{0,6}\)|\d[;:] ?e?\d|\bpp?\. ?\d|\d pp?\b"
    r"|\b[Vv](?:ol)?\. ?\d"
    r"|\. In:? [A-Z]|\bpages \d|\d, e?\d+[ .,]|https?:|www\.|\b(?:doi|DOI|arXiv|Press|Proc|Proceedings|Journal|J\."
    r"|Conference|Symposium"
    r"|Report|Rep\.|Bulletin|Univ|University|[Tt]hesis|[Dd]issertation|[Ee]ds?\.|Publish\w+|Springer|Wiley|Washington"
    r"|New York|London|Workshop|Federal Register|CFR|Paper|Memorandum|Publication|U\.S\.C|C\.F\.R|Pub\. ?L|P\.L|Order"
    r"|Directive|Circular|Act|Standards?"
    r"|Inc|CRAN|Cambridge|Oxford|Advances in|Transactions|Available|Retrieved|[Aa]ccessed|preprint|Rev|Lett)(?![a-z])"
    r"|[A-Z]{2,}[ /-][A-Z\d]+[/-]\d"
    r"|\b[A-Z]{3,4} [A-Z]{1,2} \d{3}"
)
_PROSE = re.compile(
    r" (?:we|our|is|are|was|were|this|these|that|which|has|have|had|be|been|it|he|she|his|her|will|would|should|shall"
    r"|may|must|can|not|also|received)(?= )"
)
_OF_A_PERSON = re.compile(
    r"\b(?:received|earned|obtained|holds) (?:the|his|her|an?|both) [^,]{0,40}(?:degrees?|Ph\.? ?D|B\.? ?S|M\.? ?S)\b"
    r"|\bwas born (?:in|on) |\bis (?:currently|presently|now) (?:an?|the|with|working|pursuing) |\bresearch interests\b"
    r"| thanks? (?:the |[A-Z])| (?:was|is) (?:\w+ )?(?:supported|funded) by "
    r"|\bis an? (?:\w+ ){0,2}(?i:professor|student|candidate|scientist|engineer|researcher) (?:at|in|of|with) "
)
_CITING = re.compile(  # as running text does
    rf"et al\.,? {YEAR}[a-z]?[);]|^[^.]{{0,60}}\({_WORD}(?: (?:and|&) {_WORD})?, {YEAR}[a-z]?\)"
    rf"|\({YEAR}[a-z]?\),? (?:we|who|[a-z]+ that|(?:show|prov|propos|us|introduc|found|report)(?:e?[sd]?)) "
)
_END_OF_AN_ENTRY = re.compile(  # an address, or a journal and the place in it
    r"(?i:doi|https?|pmid|url)\b|(?:(?:[A-Z][A-Za-z]*\.?|of|and|the|in|&),? ){1,7}"
    rf"(?!{YEAR})\d{{1,4}}(?: ?\(\d[\d–-]{{0,6}}\)|, \d+ \({YEAR}\))?[:,] ?[A-Za-z]?\d+(?:[–-]\d+)?[.,]?"
    r"(?: \(?(?i:doi|http)|$)"
)
_QUOTED_TITLE = re.compile(r"(?<=[.,] )“[^“”]{8,300}[.,?]”")
_POSTAL = re.compile(r"\w@\w+\.\w|\b[A-Z]{2},? \d{5}(?:-\d{4})?, (?:USA|United States)")
_WORDS = re.compile(r"[^\W\d_]{2,}")
_LEADERS = re.compile(r"(?:\. ?){6}")
_LONGEST = 2500
_SHORTEST = 12

WHOLE, SURE, GOOD, WEAK = 0.85, 0.7, 0.6, 0.3


def opens_with_person(text: str) -> bool:
    return bool(_PERSON.match(text))


def opens_like_reference(text: str) -> bool:
    return _opening(text) > 0


def opens_with_date(text: str) -> bool:
    """With any name and then a year."""
    return bool(_DATED.match(text))


def opens_with_any_date(text: str) -> bool:
    """The name of a program may have no capital."""
    return opens_with_date(text[:1].upper() + text[1:])


def has_source(text: str) -> bool:
    return bool(_SOURCE.search(text))


def has_year(text: str) -> bool:
    return bool(_YEAR.search(text))


def cites_as_prose(text: str) -> bool:
    return bool(_CITING.search(text, 0, 600))


def is_about_an_author(text: str) -> bool:
    """A biography, an address or thanks, which some journals print after the list."""
    return bool(
        _OF_A_PERSON.search(text, 0, 400) or (_POSTAL.search(text) and not re.search(rf"{YEAR}[a-z]?[.,)]", text))
    )


@lru_cache(maxsize=1024)
def likeness(text: str) -> float:
    """From 0 to 1. An entry as a whole is `GOOD`; one that lacks its author or its date is still `WEAK`."""
    if not _SHORTEST <= len(text) <= _LONGEST or _LEADERS.search(text):
        return 0.0
    opening = _opening(text)
    is_sourced = has_source(text)
    if is_about_an_author(text) or (not is_sourced and _is_sparse(text)):
        return 0.0
    found = opening + 0.3 * has_year(text) + 0.25 * is_sourced
    verbs = len(_PROSE.findall(_QUOTED_TITLE.sub("", text, count=1))) + 5 * cites_as_prose(text)
    prose = 0.12 * max(verbs - (2 if opening > 0.3 else 0), 0)
    return round(max(found - min(prose, 0.6), 0.0), 2)


def _is_sparse(text: str) -> bool:
    """Such as the row of a table that cites a work."""
    words = [word for word in _WORDS.findall(text) if word not in ("et", "al", "and")]
    return len(words) < 3 or len(words) < len(re.findall(r"\d+", text)) * (1 if _PERSON.match(text) else 1.5)


def _opening(text: str) -> float:
    if _END_OF_AN_ENTRY.match(text):
        return 0.0
    if _PERSON.match(text):
        return 0.45
    if _DATED.match(text) or _PROGRAM.match(text):
        return 0.35
    return 0.3 if _NAMES.match(text) or _BODY.match(text) else 0.0
