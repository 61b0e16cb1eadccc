"""Recognising the names of corporate bodies."""

import re
from dataclasses import dataclass
from functools import cache

from engine.metadata.vocabulary import entries, folded, vocabulary, words

_COUNTRY = r"(?:the )?(?:(?:u\. ?s\.|us|united states) )?"
_ABBREVIATION = re.compile(r"\(\w{2,8}\)")
_JOINING = {"of", "and", "for", "on", "the", "de", "del", "la", "y", "para"}
_QUALIFIERS = {"the", "u", "s", "us", "united", "states", "national", "federal", "executive", "select", "joint"}


@dataclass(frozen=True, slots=True)
class Body:
    name: str
    abbreviation: str


@cache
def federal_bodies() -> dict[str, Body]:
    """By folded name."""
    pairs = (entry.partition(" = ") for entry in entries("federal_bodies"))
    return {folded(name): Body(name, abbreviation) for name, _, abbreviation in pairs}


@cache
def short_names() -> frozenset[str]:
    """Folded: the abbreviations, and the one word by which a national laboratory goes."""
    laboratories = (name.split()[0] for name in federal_bodies() if name.split()[1:2] == ["national"])
    return frozenset((*laboratories, *(folded(body.abbreviation) for body in federal_bodies().values())))


@cache
def _known() -> re.Pattern[str]:
    names = sorted((body.name for body in federal_bodies().values()), key=len, reverse=True)
    return re.compile(rf"\b{_COUNTRY}({'|'.join(names).replace(' and ', ' (?:and|&) ')})\b", re.IGNORECASE)


def find_federal_body(text: str) -> re.Match[str] | None:
    """Group 1 is the name without its country."""
    return _known().search(text) if _may_name_one(text) else None


def _may_name_one(text: str) -> bool:
    """Far quicker than the pattern, which most lines need never meet."""
    return not _telling_words().isdisjoint(words(text))


@cache
def _telling_words() -> frozenset[str]:
    return frozenset(max(name.split(), key=len) for name in federal_bodies())


def without_bodies(text: str) -> str:
    return _known().sub(" ", text) if _may_name_one(text) else text


def is_federal_body(text: str) -> bool:
    """The text is the names of such bodies, perhaps with an abbreviation in brackets, and nothing else."""
    rest = without_bodies(text)
    return rest != text and not words(_ABBREVIATION.sub("", rest))


def is_body(text: str) -> bool:
    """Known, or shaped like "Office of …" or "… Laboratory"."""
    plain = words(_ABBREVIATION.sub("", text))
    if is_federal_body(text):
        return True
    if not 2 <= len(plain) <= 12 or re.search(r"[\d:?]", text) or vocabulary("kinds").intersection(plain[-1:]):
        return False
    if any(word.islower() and word not in _JOINING for word in text.split()):
        return False
    heads = [index for index, word in enumerate(plain) if word in vocabulary("body_words")]
    return any(
        (index == len(plain) - 1 and len(plain) <= 7 and not {"the", "for", "on"}.intersection(plain[1:]))
        or (_QUALIFIERS.issuperset(plain[:index]) and _JOINING.intersection(plain[index + 1 : index + 2]))
        for index in heads
    )
