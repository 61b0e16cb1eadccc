"""Recognising the names of corporate bodies."""

import re
from functools import cache, lru_cache

from engine.metadata.corporate.authorities import federal_authorities
from engine.metadata.corporate.body_index import Mention, own_name
from engine.metadata.vocabulary import folded, vocabulary, words

_ABBREVIATION = re.compile(r"\([\w.&/-]{2,10}\)")
_JOINING = {"of", "and", "for", "on", "the", "de", "del", "la", "y", "para"}
_QUALIFIERS = {"the", "u", "s", "us", "united", "states", "national", "federal", "executive", "select", "joint"}
_ARTICLE = re.compile(r"(?i)\bthe $")
_LINES_REMEMBERED = 2048  # several proposers ask about the same lines


@cache
def short_names() -> frozenset[str]:
    """Folded: the abbreviations, and the one word by which a national laboratory goes."""
    bodies = federal_authorities().bodies
    names = (folded(own_name(body)).split() for body in bodies)
    laboratories = (name[0] for name in names if name[1:] in (["national", "laboratory"], ["national", "laboratories"]))
    return frozenset((*laboratories, *(folded(short) for body in bodies for short in body.abbreviations)))


@lru_cache(maxsize=_LINES_REMEMBERED)
def without_bodies(text: str) -> str:
    return without_mentions(text, list(federal_authorities().index.mentions(text)))


def without_mentions(text: str, mentions: list[Mention]) -> str:
    for mention in reversed(mentions):
        text = f"{_ARTICLE.sub('', text[: mention.start])} {text[mention.end :]}"
    return text


def says_nothing(rest: str) -> bool:
    """Of what is left of a line without its bodies: it is at most an abbreviation in brackets."""
    return not words(_ABBREVIATION.sub("", rest))


def is_federal_body(text: str) -> bool:
    """The text is the names of such bodies, perhaps with an abbreviation in brackets, and nothing else."""
    rest = without_bodies(text)
    return rest != text and says_nothing(rest)


@lru_cache(maxsize=_LINES_REMEMBERED)
def is_body(text: str) -> bool:
    return is_federal_body(text) or is_shaped_like_a_body(text)


def is_shaped_like_a_body(text: str) -> bool:
    """Like "Office of …" or "… Laboratory"."""
    text = _ABBREVIATION.sub("", text)
    plain = words(text)
    if not 2 <= len(plain) <= 12 or vocabulary("body_words").isdisjoint(plain):
        return False
    if re.search(r"[\d:?]", text) or plain[-1] in vocabulary("kinds"):
        return False
    if any(word.islower() and word not in _JOINING for word in text.split()):
        return False
    heads = [index for index, word in enumerate(plain) if word in vocabulary("body_words")]
    return any(
        (index == len(plain) - 1 and len(plain) <= 7 and not {"the", "for", "on"}.intersection(plain[1:]))
        or (_QUALIFIERS.issuperset(plain[:index]) and _JOINING.intersection(plain[index + 1 : index + 2]))
        for index in heads
    )
