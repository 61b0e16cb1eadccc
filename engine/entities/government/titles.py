"""The title of a report that is cited as agencies do it, with the issuer or the series before the title."""

import re
from collections.abc import Sequence

from engine.metadata.corporate.authorities import Authorities
from engine.metadata.corporate.bodies import is_body, is_federal_body
from engine.metadata.values.dates import without_dates

_MOST_PIECES = 6
_BREAK = re.compile(r"(?<!\b[A-Z])[.,](?:[”\"]| |$)|[”\"]")
_AROUND = ' ,.:;–—-“”"'
_NO_TITLE = re.compile(r"/|^(?:[a-z]|Retrieved|Available|Accessed)|\bD\.?C\b")
_REMARK = re.compile(r"^\((?:as amended|draft|[A-Z]{2,8})\)", re.IGNORECASE)


def own_title(title: str | None, text: str, numbers: Sequence[str], authorities: Authorities) -> str | None:
    """Without a name or a number at its start. If that was all, the title is what follows."""
    if not title or (start := text.find(title)) < 0:
        return title
    for number in numbers:
        title = title.removesuffix(f" ({number})")
    rest, end = text[start:], start + len(title)
    for _ in range(_MOST_PIECES):
        if not (length := _lead(rest, numbers, authorities)):
            break
        rest = rest[length:].lstrip(_AROUND)
    if (start := len(text) - len(rest)) < end and not _says_nothing(kept := text[start:end].strip(_AROUND)):
        return title if text.startswith(title, start) else kept
    following = _BREAK.split(rest, 1)[0].strip(_AROUND)
    if following.count(" ") >= 2 and not (_NO_TITLE.search(following) or _says_nothing(following)):
        return following
    return None if is_federal_body(title) or _says_nothing(title) or title.startswith(tuple(numbers)) else title


def _lead(text: str, numbers: Sequence[str], authorities: Authorities) -> int:
    """The length of the number, the name or the remark that it starts with."""
    if found := next((each for each in numbers if text.startswith(each)), None):
        return len(found)
    if remark := _REMARK.match(text):
        return remark.end()
    piece = _BREAK.split(text, 1)[0]
    name = next(authorities.index.mentions(piece), None)
    if name and name.start == 0 and any(piece[name.end :].lstrip().startswith(each) for each in numbers):
        return name.end
    return len(piece) if piece != text and is_body(piece) else 0


def _says_nothing(text: str) -> bool:
    return not re.search(r"[^\W\d_]{2}", without_dates(text))
