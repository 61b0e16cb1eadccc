"""Where the title of a reference ends."""

import re

from engine.entities.references.authors import names_a_body
from engine.entities.references.likeness import YEAR
from engine.entities.references.numbers import find_report_numbers
from engine.entities.references.sources import find_locator

_QUOTED = re.compile(
    r"(?:[“\"]|‘‘|``|'')(.{4,400}?)(?:[”\"]|’’|'')(?=[ ,.;:]|$|(?<=[,.].))|[‘'](.{4,400}?)[’'](?=[,.]|(?<=[,.].) | \(| in )"
)
_STOP = re.compile(r"(?:\.|[?!](?= [A-Z]))[”\"’]?(?: |$)|(?<=[a-z]{3})\.(?=[A-Z][a-z ])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:vs|[Ss]pp?|var|subsp|ssp|cv|nov|gen|St|Mt|Ft|Dr|Mrs?|[Nn]o|Inc|Co|Jr|e\.g|i\.e|al|Vol|ca|U\. ?S|U\.S\.A|U\.K|D\.C)|(?:^|[ .(])[A-Z])$"
)
_WITHIN = re.compile(r", in:? (?=[A-Z])|,? [Ii]n:? (?=Proc)")
_EDITION = re.compile(
    r"[,.]? \(?(?:\d+(?:st|nd|rd|th|d)|[Ss]econd|[Tt]hird|[Rr]ev\.) [Ee]d(?:ition|n)?\b.*| \((?:[Vv]ol\.|pp\.).*"
)
_IMPRINT = re.compile(rf" \((?=[^()]{{3,120}}(?:[:,] [^()]{{0,60}}{YEAR})\))")
_SOURCE_NEXT = re.compile(
    r"(?i:proc\b|proceedings|ph\.? ?d|master|m\.s\.|tech(?:\.|nical) re|arxiv|submitted|in press|in prep|to appear|presented|paper |preprint|pp?\. )"
    rf"|J\. |Journal|Vol\b|(?:[A-Z][a-z]{{2,8}}\.? )?{YEAR}\)?\.?$|[^,]{{0,30}}\b(?:Press|Springer|Wiley|McGraw|Prentice|Publish|Conference|Symposium)"
)
_SMALL_WORDS = frozenset({"of", "and", "the", "for", "in", "on", "de", "et", "und", "für", "&", "arXiv", "eLife"})


def split_title(text: str, *, after: str) -> tuple[str, str]:
    """The title that the text starts with, if any, and the rest. `after` is the mark that stood before the text."""
    if quoted := _QUOTED.match(text):
        rest = text[quoted.end() :]
        if not re.match(r":| (?!in\b|presented|submitted|to |arXiv|e)[a-z]", rest):
            return _tidy(quoted[1] or quoted[2]), rest.lstrip(" ,.;:")
    if _is_only_a_source(text):
        return "", text
    end = _first_stop(text)
    ends = [end, *(found.start() for pattern in (_WITHIN, _IMPRINT) if (found := pattern.search(text, 0, end)))]
    if after == "year,":
        ends.append(_last_colon(text, end))
    if min(ends) == end and (after in (",", "year,") or end >= len(text) - 1 or find_locator(text[:end])):
        ends.append(_comma_before_source(text, end))
    ends += [
        start
        for start, _, _ in find_report_numbers(text[:end])
        if text[max(start - 2, 0) : start] in (", ", " (", ": ", "; ")
    ]
    return _tidy(text[: min(ends)]), text[min(ends) :].lstrip(" ,.;:")


def _tidy(title: str) -> str:
    title = _EDITION.sub("", title).strip(" ,;:(")
    return title if title.endswith(("U.S.", "D.C.")) else title.rstrip(". ")


def _is_only_a_source(text: str) -> bool:
    """Physicists and chemists give no title."""
    if text.startswith(("arXiv", "In ", "in ")) and re.match(r"arXiv|[Ii]n (?:Proc|press|prep)", text):
        return True
    locator = find_locator(text)
    name = text[: locator.start()].strip(" ,") if locator else ""
    words = name.split()
    if (
        not 0 < len(words) <= 8
        or "," in name
        or not all(word[0].isupper() or word[0] == "(" or word in _SMALL_WORDS for word in words)
    ):
        return False
    sentences = [part.split() for part in name.split(". ")]
    return len(sentences) == 1 or (len(sentences[0]) <= 2 and len(sentences[0][-1]) <= 8)


def _first_stop(text: str) -> int:
    for stop in _STOP.finditer(text):
        before, following = text[max(stop.start() - 8, 0) : stop.start()], text[stop.end() : stop.end() + 40]
        if stop[0][0] != ".":
            if (
                _is_only_a_source(text[stop.end() :])
                or following.startswith("In")
                or not re.search(
                    r"[a-z]{3} [a-z]{3,} |[a-z]\. [A-Z]", following + text[stop.end() + 40 : stop.end() + 90]
                )
            ):
                return stop.start() + 1
        elif not following:
            return stop.start()
        elif _ABBREVIATION.search(before):
            is_part = re.search(r"[.:,] [IVX]$|(?:^| )(?:vs|St|No|Mt|Dr|Vol)$", before)
            if (
                following[0].isupper()
                and not is_part
                and _is_only_a_source(text[stop.end() :])
                and not before.endswith(", J")
            ):
                return stop.start()
        elif (
            stop.start() > 2
            and not re.match(r"(?:Part )?(?:[IVX]{1,4}|\d)[.:] \D|[a-z]+ [a-z]+ [a-z]+ [a-z]+ (?!.*\d)", following)
            and not re.search(r"[.:] (?:[IVX]{1,4}|\d)$", before)
        ):
            return stop.start()
    return len(text)


def _last_colon(text: str, end: int) -> int:
    """In the style of the Geological Survey, a colon parts the title from its source."""
    colons = [found.start() for found in re.finditer(r"(?<!\d): (?=[A-Z])|(?<=\d): (?=[A-Z])", text[: end + 2])]
    is_whole = end < len(text) - 1 and not re.search(r"\d pp?$|, (?:v|pp?|no|chap)$|[A-Z][a-z]{0,5}$", text[:end])
    return colons[-1] if colons and not is_whole else end


def _comma_before_source(text: str, end: int) -> int:
    locator = find_locator(text)
    commas = [found.start() for found in re.finditer(", ", text[:end])]
    for comma in commas:
        rest = text[comma + 2 :]
        phrase = rest.partition(", ")[0]
        if (
            _SOURCE_NEXT.match(rest)
            or _is_only_a_source(rest)
            or (names_a_body(phrase) and phrase[0].isupper() and not locator)
        ):
            return comma
    before = [comma for comma in commas if not locator or comma < locator.start() - 3]
    return before[-1 if locator else 0] if before and (locator or end >= len(text) - 1) else end
