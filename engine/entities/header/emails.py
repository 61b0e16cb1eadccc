"""The authors' e-mail addresses."""

import re
from collections.abc import Iterable, Iterator, Sequence

from engine.metadata.layout import Spot
from engine.metadata.vocabulary import words

_DOMAIN = r"(?P<domain>(?:[A-Za-z\d][A-Za-z\d-]{0,62}\.){1,6}(?:[a-z]{2,12}|[A-Z]{2,12})(?![a-z\d]))"
_AFTER = re.compile(rf"@ ?{_DOMAIN}")
_SEVERAL = re.compile(r"[{\[(<]([\w.+,;|\s-]{3,400})[}\])>] ?$")
_ONE = re.compile(r"[\w][\w.+'’-]{0,63}$")
_IN_A_ROW = re.compile(r"(?:^|\n|: )((?:[a-z][\w.-]{1,30}, ?){1,12}[a-z][\w.-]{1,30})$")
_LABEL = re.compile(r"(?i)^e-?mails?[.-]")
_BROKEN_DOMAIN = re.compile(
    r"(@(?:[\w.-]{0,60}[.-])?)\n(?=[a-z\d][\w.-]{0,60}(?:[\s,;)]|$))|(@[\w.-]{1,60})\n(?=\.[a-z])"
)
_BROKEN_BOX = re.compile(r"((?:[:;(]|@\S{3,60},) ?[a-z][\w.-]{0,40}[._-])\n(?=[a-z][\w.-]{0,40}@)|(\w)\n(?=@)")
_OF_A_PUBLISHER = re.compile(
    r"permission|reprint|repository|^(?:journals?|pubs|editor(?:s|ial)?|subscri|support|help|orders?|sales|copyright|rights"
    r"|customer"
    r"|webmaster|library|eprints|openaccess|no-?reply|first\.?(?:name)?\.?last)"
)
_SOMEONE_ELSE = re.compile(r"(?i)edit(?:ed by|or)\b|reviewed by|permission|subscription|commercial re-?use")
_MOST = 200


def find_emails(passages: Iterable[Sequence[Spot]], authors: Sequence[str]) -> tuple[str, ...]:
    """Each once. A passage is the lines of one page, or of one part of it."""
    families = {family for name in authors for family in words(name)[-1:] if len(family) > 2}
    found: dict[str, str] = {}
    for spots in passages:
        for address, before in _addresses("\n".join(spot.text for spot in spots)):
            box = address.lower().partition("@")[0]
            is_an_authors = any(family in box for family in families)
            if is_an_authors or not (_OF_A_PUBLISHER.search(box) or _SOMEONE_ELSE.search(before)):
                found.setdefault(address.lower(), address.lower() if address.isupper() else address)
    return tuple(found.values())[:_MOST]


def _addresses(text: str) -> Iterator[tuple[str, str]]:
    """Each with the words before it."""
    if "@" not in text:
        return
    for broken in (_BROKEN_DOMAIN, _BROKEN_BOX):
        text = broken.sub(lambda found: found[1] or found[2], text)
    for after in _AFTER.finditer(text):
        before = text[max(after.start() - 400, 0) : after.start()].removesuffix(" ")
        for box in _boxes(before):
            yield f"{box}@{after['domain']}", "\n".join(before.split("\n")[-2:])[-70:].rpartition("@")[2]


def _boxes(before: str) -> list[str]:
    if several := _SEVERAL.search(before) or _IN_A_ROW.search(before):
        return re.findall(r"\w[\w.+-]*", several[1])
    one = _ONE.search(before[-64:])
    return [_LABEL.sub("", re.sub(r"^\d(?:,\d)*(?=[^\W\d]{3})", "", one[0]))] if one else []
