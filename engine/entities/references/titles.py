"""Where the title of a reference ends."""

import re

from engine.entities.references.bodies import names_a_body
from engine.entities.references.likeness import MONTH, YEAR
from engine.entities.references.report_numbers import find_report_numbers
from engine.entities.references.sources import find_locator

_QUOTED = re.compile(
    r"(?:[“\"]|‘‘|``|'')(.{4,400}?)(?:[”\"]|’’|'')(?=[ ,.;:]|$|(?<=[,.].))"
    r"|[‘'](.{4,400}?)[’'](?=[,.]|(?<=[,.].) | \(| in )"
)
_TITLE_GOES_ON = re.compile(r":| (?!in\b|presented|submitted|to |arXiv|e)[a-z]")
_STOP = re.compile(r"(?:\.|[?!](?= [A-Z]))[”\"’]?(?: |$)|(?<=[a-z]{3})\.(?=[A-Z][a-z .])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:vs|[Ss]pp?|var|subsp|ssp|cv|nov|gen|St|Mt|Ft|Dr|Mrs?|[Nn]o|Pub|Stat|Inc|Co|Jr|e\.g|i\.e|al|Vol|ca)|(?:^"
    r"|[ .(])[A-Z])$"
)
_NEVER_LAST = re.compile(r"[.:,] [IVX]$|\b(?:vs|St|No|Mt|Dr|Vol)$|, J$")
_NUMBERED_PART = re.compile(r"(?:Part )?(?:[IVX]{1,4}|\d)[.:] \D")
_AFTER_TITLE = re.compile(
    rf", in:? (?=[A-Z])|,? [Ii]n:? (?=Proc)|, dated |, Pub\. ?L\.|, (?:[A-Z][a-z]+ ?){{1,2}}, (?:[A-Z]{{2}}|D\.C\.): "
    rf"| \((?=[^()]{{3,120}}[:,] [^()]{{0,60}}{YEAR}\))|; (?=[A-Z][^;:]{{2,60}}: [A-Z]|[^;]{{3,60}}, Eds?\.)"
    r"|[,.]? \(?(?:\d+(?:st|nd|rd|th|d)?|[Ss]econd|[Tt]hird|[Rr]ev\.) [Ee]d(?:ition|n)?\b| \((?:[Vv]ol|pp)\b"
    r"| \[[\w .]{3,30}\]$| \((?:Tech$|Technical Rep|(?:Unpublished )?(?i:doctoral|master|ph\.? ?d)\b)"
    rf"|, (?=[A-Z][^,()]{{3,80}} (?:\d+ \({YEAR}\), (?:no\. )?\d|\([^()]{{3,80}}, eds?\.\)))"
)
_FINAL_DATE = re.compile(rf"(?:, (?:\d\d? )?(?:{MONTH},? (?:\d\d?, )?)?{YEAR}(?: \([^()]*\))?| \({YEAR}\))$")
_SOURCE_NEXT = re.compile(
    r"(?i:proc\b|proceedings|ph\.? ?d|master|m\.s\.|tech(?:\.|nical) re|arxiv|submitted|in press|in prep|to appear"
    rf"|presented|paper |preprint|pp?\. )|J\. |Journal|Vol\b|(?:{MONTH} )?{YEAR}\)?\.?$"
    r"|[^,.]{0,30}\b(?:Press|Springer|Wiley|McGraw|Prentice|Publish|Conference|Symposium)"
)
_SMALL_WORDS = frozenset({"of", "and", "the", "for", "in", "on", "de", "et", "und", "für", "&", "arXiv", "eLife"})
_LONGEST = 600
_LONGEST_JOURNAL = 8  # words


def split_title(text: str, *, after: str) -> tuple[str, str]:
    """The title that the text starts with, if any, and the rest. `after` is what stood before the text."""
    if quoted := _QUOTED.match(text):
        title, rest = quoted[1] or quoted[2], text[quoted.end() :]
        if title.endswith((",", ".")) or not _TITLE_GOES_ON.match(rest):
            return _tidy(title), rest.lstrip(" ,.;:")
    if _is_only_a_source(text) or re.match(r"arXiv|[Ii]n (?:Proc|press|prep)", text):
        return "", text
    end = _end(text[:_LONGEST], after)
    return _tidy(text[:end]), text[end:].lstrip(" ,.;:")


def _end(text: str, after: str) -> int:
    stop = _first_stop(text)
    end = found.start() if (found := _AFTER_TITLE.search(text, 0, stop)) else stop
    if after == "year,":
        end = min(end, _last_colon(text, stop))
    has_commas = after in (",", "year,", ":") or stop >= len(text) - 1 or find_locator(text[:stop])
    if end == stop and has_commas:
        end = _comma_before_source(text, stop, surely=after != ":")
    for start, _, _ in find_report_numbers(text[:stop]):
        if text[:start].endswith((", ", " (", ": ", "; ")):
            end = min(end, start - 2)
    date = None if after.startswith("year") or re.search(YEAR, text[end:]) else _FINAL_DATE.search(text, 0, end)
    return date.start() if date else end


def _tidy(title: str) -> str:
    title = title.strip(" ,;:(")
    return title if title.endswith(("U.S.", "D.C.")) else title.rstrip(". ")


def _is_only_a_source(text: str) -> bool:
    """A journal and a place in it. Physicists and chemists give no more."""
    locator = find_locator(text[:120])
    name = text[: locator.start()].strip(" ,") if locator else ""
    words = name.split()
    if not 0 < len(words) <= _LONGEST_JOURNAL or "," in name:
        return False
    first, *others = (part.split() or [""] for part in name.split(". "))
    is_a_title = others and (len(first) > 2 or len(first[-1]) > 8 or (locator and ";" in locator[0]))
    return not is_a_title and all(word[0].isupper() or word[0] == "(" or word in _SMALL_WORDS for word in words)


def _first_stop(text: str) -> int:
    for stop in _STOP.finditer(text):
        before, rest = text[max(stop.start() - 8, 0) : stop.start()], text[stop.end() :]
        if stop[0][0] == "." and _ends_sentence(before, rest):
            return stop.start()
        if stop[0][0] != "." and not _has_subtitle(rest):
            return stop.start() + 1
    return len(text)


def _ends_sentence(before: str, rest: str) -> bool:
    if not rest:
        return True
    if _ABBREVIATION.search(before):
        return rest[0].isupper() and not _NEVER_LAST.search(before) and _is_only_a_source(rest)
    return len(before) > 2 and not _NUMBERED_PART.match(rest) and not re.search(r"[.:] (?:[IVX]{1,4}|\d)$", before)


def _has_subtitle(rest: str) -> bool:
    """After a question mark."""
    if _is_only_a_source(rest) or rest.startswith(("In ", "In:")):
        return False
    return bool(re.match(r"[^.\d]{0,90}(?:[a-z]{3} [a-z]{3,}[ .]|[a-z]\. [A-Z])", rest))


def _last_colon(text: str, end: int) -> int:
    """In the style of the Geological Survey, a colon parts the title from its source."""
    colons = [found.start() for found in re.finditer(r": (?=[A-Z])", text[: end + 2])]
    is_whole = end < len(text) - 1 and not re.search(r"\d pp?$|, (?:v|pp?|no|chap)$|[A-Z][a-z]{0,5}$", text[:end])
    return colons[-1] if colons and not is_whole else end


def _comma_before_source(text: str, end: int, *, surely: bool) -> int:
    locator = find_locator(text)
    commas = [found.start() for found in re.finditer(", ", text[:end])][:12]
    for comma in commas:
        rest = text[comma + 2 :]
        phrase = rest.partition(", ")[0]
        is_body = surely and not locator and phrase[:1].isupper() and names_a_body(phrase)
        if _SOURCE_NEXT.match(rest) or (_is_only_a_source(rest) and (surely or end - comma < 12)) or is_body:
            return comma
    before = [comma for comma in commas if not locator or comma < locator.start() - 3]
    return before[-1 if locator else 0] if surely and before and (locator or end >= len(text) - 1) else end
