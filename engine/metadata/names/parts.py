"""The words of which a name is made, and those that stand around it."""

import re
from collections.abc import Sequence
from functools import cache

from engine.metadata.vocabulary import squeezed, vocabulary, words

BYLINE = re.compile(
    r"(?:(?:prepared|written|compiled|edited|preparado|escrito) )?(?:by|por)\b:?"
    r"|(?:authors?|autor(?:es|a)?)(?:\(s\))?:",
    re.IGNORECASE,
)
NOTE_MARKS = re.compile(
    r"(?<=[^\W\d]{2}|[^\W\d][,.]) ?[\d*∗†‡§¶!]{1,3}(?:,[\d*∗†‡§¶]{1,2}){0,4}(?=[ ,;\n]|$)|[¹²³⁴-⁹*∗†‡]{1,4}"
)
GENERATION = re.compile(r"(?:[JS][Rr]|II|III|IV)\b\.?")
HONOUR = re.compile(
    r"(?:P[Hh]\.?D|Sc\.?D|D\.?Sc|Ed\.?D|Dr\.?P\.?H|Pharm\.?D|Psy\.?D|[BM]\.?Sc|M\.?Eng|Esq|[JM]\.?D|P\.?[EG]|[BM]\.?[AS]"
    r"|M\.?P\.?[AHP]|M\.?B\.?A|M\.?S\.?[NW]|MSPH|MHS|D\.?V\.?M|D\.?D\.?S|R\.?[DN]|C\.?[IS]\.?[HP]|CPA|AICP|PMP|PTOE)\.?"
)
PARTICLES = frozenset(
    {"al", "bin", "da", "das", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "el", "la", "las", "le"}
    | {"los", "ten", "ter", "van", "vande", "vander", "von", "y"}
)
_INITIALS = re.compile(r"(?:[^\W\d_]\.?-|[^\W\d_]\.-?){0,3}[^\W\d_]\.?")
_WORD = re.compile(r"[^\W\d_]{1,20}(?:['’‐-][^\W\d_]{1,20}){0,3}|St\.|ST\.|Wm\.")
_CAPITALISED = re.compile(r"(?:d[aeiu]?|l[ae]?|al|el|van|von)['’-]?(?=[A-Z])")
_JOINED_INITIAL = re.compile(r"\.(?=[^\W\d_]{2})")
_SCOTTISH = re.compile(r"\b(Mc|Mac(?=arthur|cormack|donald|dougall|gregor|intyre|kenzie|lean|leod|millan|neil))(\w)")


def tokens(text: str) -> list[str]:
    return _JOINED_INITIAL.sub(". ", text).split()


def is_initials(word: str) -> bool:
    return word[0].isupper() and bool(_INITIALS.fullmatch(word))


def is_name_word(word: str) -> bool:
    """Capitalised, if only after a prefix as in d'Arcy."""
    return bool(_WORD.fullmatch(word) and (word[0].isupper() or _CAPITALISED.match(word)))


def is_given_name(word: str) -> bool:
    return any(half in vocabulary("given_names") for half in words(word)[:1])


def is_spanish_surname(word: str) -> bool:
    return squeezed(word) in vocabulary("spanish_surnames")


def is_rank(word: str) -> bool:
    return squeezed(word) in vocabulary("ranks") and not is_initials(word)


def names_a_thing(parts: Sequence[str]) -> bool:
    """Lake and West are surnames too, so such a word may end a name that has an initial before it."""
    plain = words(" ".join(parts))
    if plain[:2] == ["u", "s"] or "U.S." in parts or plain[:3] == ["p", "o", "box"]:
        return True
    if names_a_body(parts):
        return True
    after_initial = len(parts) > 1 and is_initials(parts[-2]) and parts[-2].endswith(".")
    if after_initial and plain[-1] in vocabulary("everyday_surnames"):
        plain.pop()
    return not vocabulary("not_names").isdisjoint(plain)


def names_a_body(parts: Sequence[str]) -> bool:
    """Or a post in one."""
    return not _institutional_words().isdisjoint(words(" ".join(parts)))


def recased(parts: Sequence[str]) -> list[str]:
    """A whole name, with its words in capitals as they are usually written."""
    return [_recased(parts, index) if part.isupper() else part for index, part in enumerate(parts)]


def _recased(parts: Sequence[str], index: int) -> str:
    word = parts[index].lower()
    if is_initials(parts[index]):
        return parts[index]
    inner = [part.lower() for part in parts[index:-1]] if index else []
    if inner and word in PARTICLES and (word in ("de", "del", "der", "von") or PARTICLES.intersection(inner[1:2])):
        return word
    if inner and word in PARTICLES and parts[index - 1].lower() in PARTICLES:
        return word
    return _SCOTTISH.sub(lambda found: found[1] + found[2].upper(), word.title())


@cache
def _institutional_words() -> frozenset[str]:
    return vocabulary("body_words") | vocabulary("roles") | vocabulary("officials")
