"""The bodies that the authors belong to: under the byline, in footnotes, in a side bar or at the end."""

import re
from collections.abc import Iterator, Sequence

from engine.metadata.articles.persons import with_accents
from engine.metadata.articles.rows import same_size
from engine.metadata.articles.wording import INSTITUTION, LABEL, OPENS_THE_TEXT, is_region
from engine.metadata.layout import Spot, is_below
from engine.metadata.values.hyphenation import unbroken
from engine.metadata.vocabulary import squeezed, vocabulary, words

_SYMBOLS = "*∗†‡§¶#$+⋆♠♣♦♥¹²³⁴⁵⁶⁷⁸⁹"
_NUMBER = r"(?:[1-9]\d?(?:,\d\d?){0,4}[.)]?|\(\d\d?\))"
_MARK = rf"(?:{_NUMBER}|[{_SYMBOLS}]{{1,5}}|[a-z]\)?)"
_LEADING_MARK = re.compile(rf"{_MARK} ?(?=[A-ZÀ-Þ])")
_INNER_MARK = re.compile(
    rf"(?:[,;.]| and)? (?:and )?(?P<mark>{_NUMBER}|[{_SYMBOLS}]{{1,2}}|[a-z]) ?(?=[A-ZÀ-Þ](?:[^\W\d]|\.))"
    rf"(?![A-Z][A-Z](?:,|$))"
)
_CONTACT = re.compile(
    r"(?i)[(\[]?(?:\b(?:e-?mails?(?: address(?:es)?)?|tel|phone|fax|orcid)\b ?[:.]|\{|(?<![^\s(])[^\s(]{1,64}@"
    r"|https?:|www\."
    r"|\bcorrespond|full list of author|\b(?:(?:senior|associate|student|life) )?(?:member|fellow),? AIAA|\bAIAA\b)"
)
_PREAMBLE = re.compile(r"(?i)^(?:address(?:es)?:|affiliations?:|from the|\W?equal contributions?\.?) ?")
_IS_WITH = re.compile(r"^.{3,200}?\b(?:is|are|was|were) (?:now |also )?with (?:the )?")
_SMALL_PRINT = re.compile(
    r"(?i)^(?:sources?:|fig(?:ure|\.)|table )|trademark|\b(?:memorandum|report|recommendations)\b|\bTM-"
    r"|©|copyright|licen[sc]e|\b(?:supported|funded|sponsored|published|prepared) (?:\w+ ){0,2}(?:by|for|under)\b"
    r"|\bgrants?\b"
    r"|\bdoi\b|\bissn\b|proceedings|conference|journal|\bet al\b|downloaded|\bvol(?:ume|\.)|publishing|submitted to"
    r"|\(\d{4}\)"
)
_OPEN_END = re.compile(r"(?:[,&-]|\b(?:of|for|and|the|de|in))$")
_SMALL_WORDS = {"and", "for", "the", "des", "der", "und", "fur", "del", "della", "degli", "van", "with", "are"}
_POSTS = {"student", "candidate", "assistant", "associate", "director", "head", "manager", "officer", "lecturer"}
_LONGEST = 300  # characters
_MOST = 100


def find_affiliations(rows: Sequence[Spot], authors: Sequence[str], byline_end: float | None) -> tuple[str, ...]:
    """`rows` run down the page, and leave out the title, the byline and the abstract."""
    found: dict[str, str] = {}
    for paragraph in _paragraphs(rows):
        first = paragraph[0]
        whole = _PREAMBLE.sub("", _text(paragraph))
        if LABEL.match(whole.lstrip("0123456789 ")):
            continue
        is_under_the_byline = byline_end is not None and -2 < first.box[1] - byline_end < 4 * first.line.size
        for text, marked in _entries(whole):
            name = _cleaned(text, authors)
            if _is_an_affiliation(name, vouched_for=is_under_the_byline and (marked or first.line.italic)):
                found.setdefault(squeezed(name), name)
    # A footnote for correspondence often repeats the start of one.
    keys = list(found)[:_MOST]
    return tuple(found[key] for key in keys if not any(key != other and other.startswith(key) for other in keys))


def _paragraphs(rows: Sequence[Spot]) -> list[list[Spot]]:
    paragraphs: list[list[Spot]] = []
    for row in rows:
        above = next((each for each in reversed(paragraphs[-8:]) if is_below(each[-1], row, 0.8)), None)
        if above and _goes_on(above, row):
            above.append(row)
        else:
            paragraphs.append([row])
    return paragraphs


def _goes_on(paragraph: Sequence[Spot], row: Spot) -> bool:
    last = paragraph[-1]
    if not same_size(last, row) or LABEL.match(row.text) or OPENS_THE_TEXT.match(row.text):
        return False
    if _OPEN_END.search(last.text):
        return not (_LEADING_MARK.match(row.text) and INSTITUTION.search(row.text[:40]))
    if _LEADING_MARK.match(row.text) and (INSTITUTION.search(row.text) or _LEADING_MARK.match(paragraph[0].text)):
        return False
    if _IS_WITH.match(row.text) or last.line.bold > row.line.bold:
        return False
    has_ended = is_region(last.text.rpartition(", ")[2]) or re.search(r"\b[A-Z]{2},? \d{5}$|@\S+$", last.text)
    return not (has_ended and INSTITUTION.search(row.text) and not LABEL.match(paragraph[0].text))


def _text(paragraph: Sequence[Spot]) -> str:
    """The lines of an address that is set like a letter's are parted by commas."""
    width = max(row.box[2] - row.box[0] for row in paragraph)
    is_a_block = all(row.text.count(",") <= 1 for row in paragraph[:-1]) and width < 0.5 * paragraph[0].page.width
    lines = [row.text for row in paragraph]
    for at, line in enumerate(lines[:-1] if is_a_block and not _LEADING_MARK.match(lines[0]) else ()):
        lines[at] += "" if _OPEN_END.search(line) or not lines[at + 1][0].isupper() else ","
    return with_accents(unbroken(lines))


def _entries(text: str) -> Iterator[tuple[str, bool]]:
    """Each, and whether it has a mark. Within a paragraph, a number or a letter is one only if it is the next."""
    if not (leading := _LEADING_MARK.match(text)):
        yield text, False
        return
    start, last = leading.end(), leading[0].strip(" .()")
    for inner in _INNER_MARK.finditer(text, start):
        mark = inner["mark"].strip(".()")
        if mark == _after(last) or (mark[0] in _SYMBOLS and inner.start() > start):
            yield text[start : inner.start()], True
            start, last = inner.end(), last if mark[0] in _SYMBOLS else mark
    yield text[start:], True


def _after(mark: str) -> str:
    if mark.isdecimal():
        return str(int(mark) + 1)
    return chr(ord(mark[0]) + 1) if mark.isalpha() else "1"


def _cleaned(text: str, authors: Sequence[str]) -> str:
    text = _IS_WITH.sub("", _CONTACT.split(text, maxsplit=1)[0])
    families = {family for name in authors for family in words(name)[-1:]}
    parts = text.split(", ")
    while parts and _is_a_person_or_post(words(parts[0]), families):
        parts.pop(0)
    text = re.sub(rf"(?:[ ,;:{_SYMBOLS}]|(?<!\b[A-Z])\.| and$){{1,9}}$", "", ", ".join(parts))
    return text.removesuffix(" and").rstrip(",")


def _is_a_person_or_post(part: Sequence[str], families: set[str]) -> bool:
    last = "".join(part[-1:])
    return len(part) <= 4 and (
        last in _POSTS or last in vocabulary("roles") or (last in families and not INSTITUTION.search(" ".join(part)))
    )


def _is_an_affiliation(text: str, *, vouched_for: bool) -> bool:
    parts = text.split()
    common = sum(part.islower() and len(part) > 2 and "".join(words(part)) not in _SMALL_WORDS for part in parts)
    if not 2 < len(text) <= _LONGEST or common > 0.3 * len(parts) or _SMALL_PRINT.search(text) or LABEL.match(text):
        return False
    is_an_address = len(parts) > 2 and is_region(text.rpartition(", ")[2])
    return text[0].isupper() and (vouched_for or is_an_address or (len(parts) > 1 and bool(INSTITUTION.search(text))))
