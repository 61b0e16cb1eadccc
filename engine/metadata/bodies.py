"""Recognising the names of corporate bodies."""

import re
from dataclasses import dataclass
from functools import cache

from engine.metadata.vocabulary import entries, folded, vocabulary, words

_COUNTRY = r"(?:the )?(?:(?:u\. ?s\.|us|united states) )?"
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
def _known() -> re.Pattern[str]:
    names = sorted((body.name for body in federal_bodies().values()), key=len, reverse=True)
    return re.compile(rf"\b{_COUNTRY}({'|'.join(names).replace(' and ', ' (?:and|&) ')})\b", re.IGNORECASE)


def find_federal_body(text: str) -> re.Match[str] | None:
    """Group 1 is the name without its country."""
    return _known().search(text)


def without_bodies(text: str) -> str:
    return _known().sub(" ", text)


def is_federal_body(text: str) -> bool:
    """The text is the names of such bodies, perhaps with an abbreviation in brackets, and nothing else."""
    rest = without_bodies(text)
    return rest != text and not words(re.sub(r"\(\w{2,8}\)", "", rest))


def is_body(text: str) -> bool:
    """Known, or shaped like "Office of …" or "… Laboratory"."""
    plain = [word for word in words(re.sub(r"\(\w{2,8}\)", "", text))]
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
