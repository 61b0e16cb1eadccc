"""The lines of a page that are just the name of a corporate body."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.metadata.corporate.authorities import Authorities
from engine.metadata.corporate.authority_lists import Body
from engine.metadata.corporate.bodies import is_shaped_like_a_body, says_nothing, without_mentions
from engine.metadata.corporate.body_index import Key, name_key
from engine.metadata.layout import Sheet, Spot, is_below

_ROLES = {
    "client": r"(?:prepared|produced|developed|performed) for|sponsored by|funded by|for(?=:?$)",
    "other": r"(?:in )?(?:cooperation|collaboration|partnership) with|memorandum for|to(?=:|$)|before the"
    r"|(?:report|testimony|statement|letter|briefing|submitted)s? (?:to|before)"
    r"|(?:operated|reproduced|distributed) by|available from|for sale by",
    "publisher": r"(?:published|issued|produced|a report) by|a publication of|publicado por",
    "author": r"(?:(?:prepared|written|developed|submitted) )?by(?=:?$)|prepared by|from(?=:)",
}
_ANY_ROLE = "|".join(f"(?P<{role}>{label})" for role, label in _ROLES.items())
_LABEL = re.compile(rf"(?i)(?:a |prepared )??(?:{_ANY_ROLE})\b:?(?: the\b)?:? ?")
_AFTER_THE_NAME = re.compile(r" [|•·] |, (?=Washington)")
_LONGEST_NAME = 130
_MOST_LINES_UNDER_A_LABEL = 4


@dataclass(frozen=True, slots=True)
class Imprint:
    name: str
    spots: tuple[Spot, ...]
    body: Body | None  # None if it is on no list
    is_owner: bool
    role: str | None  # by the label over it: "publisher", "author", "client" or "other"

    @property
    def is_known(self) -> bool:
        return self.body is not None or self.is_owner


class ImprintFinder:
    def __init__(self, authorities: Authorities, owner: str | None) -> None:
        self._authorities = authorities
        self._owner_key: Key = name_key(owner or "")
        self.owner = self._listed(owner) if owner else None

    def find(self, sheet: Sheet, spots: list[Spot]) -> Iterator[Imprint]:
        role, labelled, taken = None, 0, None
        for spot in spots:
            if role and not _is_under_the_label(sheet, spot, labelled):
                role = None
            text = spot.text
            if label := _LABEL.match(text):
                role, labelled, text = label.lastgroup, spot.index, text[label.end() :]
            if spot is taken or (spot.in_prose and not label) or not _could_be_a_name(text):
                continue
            if imprint := self._wrapped(sheet, spot, text, role) or self._alone(spot, text, role):
                taken = imprint.spots[-1]
                yield imprint

    def _wrapped(self, sheet: Sheet, spot: Spot, text: str, role: str | None) -> Imprint | None:
        below = sheet.spots[min(spot.index + 1, len(sheet.spots) - 1)]
        if below.in_prose or len(text) + len(below.text) > _LONGEST_NAME or not is_below(spot, below, 1):
            return None
        whole = f"{text} {below.text}"
        is_open = text.lower().endswith((" of", " and", " for", " the", " on", " &"))
        imprint = self._named(whole, (spot, below), role, by_shape=is_open)
        return imprint if imprint and (is_open or not self._listed(text)) and not self._listed(below.text) else None

    def _alone(self, spot: Spot, text: str, role: str | None) -> Imprint | None:
        if text.endswith(".") and not (text.endswith(("C.", "Inc.")) or role == "publisher"):
            return None  # the end of a sentence or of a credit
        name = _AFTER_THE_NAME.split(text)[0].strip(" ,*123").removeprefix("the ")
        return self._named(name.removesuffix(".") if role == "publisher" else name, (spot,), role, by_shape=True)

    def _named(self, name: str, spots: tuple[Spot, ...], role: str | None, *, by_shape: bool) -> Imprint | None:
        body = self._listed(name)
        is_owner = body is self.owner if body else self._is_unlisted_owner(name)
        if body or is_owner or (by_shape and is_shaped_like_a_body(name)):
            return Imprint(name, spots, body, is_owner, role)
        return None

    def _is_unlisted_owner(self, name: str) -> bool:
        return bool(self._owner_key) and not self.owner and name_key(name.partition(" (")[0]) == self._owner_key

    def _listed(self, name: str) -> Body | None:
        """The lowest body, if the text is listed names and at most the abbreviation of a higher one."""
        if not (mentions := list(self._authorities.index.mentions(name))):
            return None
        rest, ancestors = without_mentions(name, mentions).strip(), self._authorities.ancestors
        lowest = max((each.name.body for each in mentions), key=lambda body: len(ancestors(body)))
        return lowest if says_nothing(rest) or self._authorities.by_abbreviation(rest) in ancestors(lowest) else None


def _could_be_a_name(text: str) -> bool:
    return 3 < len(text) <= _LONGEST_NAME and (text[0].isupper() or text.startswith(("the ", "*", "1", "2", "3")))


def _is_under_the_label(sheet: Sheet, spot: Spot, label: int) -> bool:
    if spot.index == label + 1:
        above = sheet.spots[label].text
        return len(above) < 25 or is_below(sheet.spots[label], spot, 0.7)
    return spot.index - label <= _MOST_LINES_UNDER_A_LABEL and is_below(sheet.spots[spot.index - 1], spot, 0.7)
