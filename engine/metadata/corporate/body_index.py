"""Finding the names of listed bodies in a line of text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.metadata.corporate.authority_lists import Body, heading_levels
from engine.metadata.vocabulary import squeezed

Key = tuple[str, ...]

COUNTRY = "us"
_TOKEN = re.compile(r"(?i)(?P<country>\b(?:u\. ?s\b\.?|u s\b|united states(?: of america)?\b))|[^\W_]+(?:['’]s\b)?")
_SLIGHT = frozenset(("the", "of", "and", "for", "on", "de", "del", "y", "para"))
_SPELLED_OUT = {
    "dept": "department",
    "natl": "national",
    "admin": "administration",
    "inst": "institute",
    "lab": "laboratory",
    "labs": "laboratories",
    "ctr": "center",
    "centre": "center",
    "div": "division",
}
_LETTERS = re.compile("[a-z0-9]+")
_QUALIFIER = re.compile(r" ?\([^()]*\)")


@dataclass(frozen=True, slots=True)
class Name:
    body: Body
    key: Key
    under: Key = ()  # the higher body without which a name such as "Office of Water" could be anyone's


@dataclass(frozen=True, slots=True)
class Mention:
    name: Name
    start: int  # with the country, if that is printed before the name
    end: int
    with_country: bool


def name_key(text: str) -> Key:
    """The telling words of a name, in one spelling, without the country before them."""
    key = tuple(word for word, _ in _tokens(text))
    return key[1:] if key[:1] == (COUNTRY,) and len(key) > 2 else key


def own_name(body: Body) -> str:
    return _QUALIFIER.sub("", heading_levels(body.heading)[-1])


class BodyIndex:
    def __init__(self, bodies: Iterable[Body]) -> None:
        """Of two bodies with one name, the first is found."""
        self.names = [name for body in bodies for name in _names(body) if name.key]
        starting = defaultdict(list)
        for name in sorted(self.names, key=lambda name: (-len(name.key), bool(name.under))):
            starting[name.key[:2]].append(name)
        self._starting = dict(starting)
        self._last_words = frozenset((*(name.key[-1] for name in self.names), *_SPELLED_OUT))

    def mentions(self, text: str, *, subordinate: bool = False) -> Iterator[Mention]:
        """With `subordinate`, also the names that mean nothing without a higher body."""
        if text.isascii() and "'" not in text and not self._may_name_one(text.lower()):
            return
        tokens = list(_tokens(text))
        key = tuple(word for word, _ in tokens)
        at = 0
        while at < len(key):
            with_country = key[at] == COUNTRY
            first, names = at, self._names_at(key, at, subordinate)
            # "U.S. Army" gives way to the longer "Army Corps of Engineers".
            after = self._names_at(key, at + 1, subordinate) if with_country else []
            if after and not (names and len(names[0].key) > len(after[0].key)):
                first, names = at + 1, after
            if names:
                start, at = tokens[at][1][0], first + len(names[0].key) - 1
                yield from (Mention(name, start, tokens[at][1][1], with_country) for name in names)
            at += 1

    def _may_name_one(self, lowered: str) -> bool:
        """Far quicker than reading the line word by word, which most lines can be spared."""
        return "united states" in lowered or not self._last_words.isdisjoint(_LETTERS.findall(lowered))

    def _names_at(self, key: Key, at: int, subordinate: bool) -> list[Name]:
        """The longest name that starts here; several, if it is a subordinate one that several bodies bear."""
        starting = self._starting.get(key[at : at + 2], []) + self._starting.get(key[at : at + 1], [])
        if not starting:
            return starting
        fitting = [
            name for name in starting if key[at : at + len(name.key)] == name.key and subordinate >= bool(name.under)
        ]
        return [name for name in fitting if name.key == fitting[0].key] if fitting and fitting[0].under else fitting[:1]


def _tokens(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    for match in _TOKEN.finditer(text):
        word = COUNTRY if match.lastgroup else match[0].lower()
        if word not in _SLIGHT:
            yield (
                _SPELLED_OUT.get(word) or (word if word.isascii() and word.isalnum() else squeezed(word)),
                match.span(),
            )


def _names(body: Body) -> Iterator[Name]:
    levels = [_QUALIFIER.sub("", level) for level in heading_levels(body.heading)]
    yield Name(body, name_key(" ".join(levels)))
    if len(levels) > 1 + (levels[0] == "United States"):
        yield Name(body, name_key(levels[-1]), name_key(levels[-2]))
    yield from (Name(body, name_key(variant)) for variant in body.variants)
