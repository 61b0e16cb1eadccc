"""Recognising persons' names in a line."""

import re
from dataclasses import dataclass

from engine.metadata.vocabulary import folded, vocabulary, words

BYLINE = re.compile(
    r"(?:(?:prepared|written|compiled|edited|preparado|escrito) )?(?:by|por)\b:?"
    r"|(?:authors?|autor(?:es|a)?)(?:\(s\))?:",
    re.IGNORECASE,
)
_HONOURS = re.compile(r",? \(?(?:Ph\. ?D|PhD|M\.D|MD|P\.E|PE|M\.?P\.?H|M\.S|MS|Ed\.D|DVM|RN|Jr|Sr|II|III|IV)\b\.?\)?")
_RANKS = re.compile(r"\b(?:Dr|Mr|Mrs|Ms|Prof|Lt|Col|Maj|Capt|LTC|COL|MAJ|CPT|CDR|LCDR|LT)\b\.? ")
_NOTE_MARKS = re.compile(r"(?<=[^\W\d]{2}|[^\W\d][,.]) ?[\d*∗†‡§¶!]{1,3}(?:,[\d*∗†‡§¶]{1,2}){0,4}(?=[ ,;]|$)")
_SEPARATOR = re.compile(r"[,;&·•|]| (?:and|AND|y)(?: |$)|^and ")
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?){1,3}|[^\W\d_]")
_PART = re.compile(r"[^\W\d_]{1,20}(?:['’-][^\W\d_]{1,20}){0,2}")
_NOT_IN_A_NAME = ("not_names", "body_words", "roles", "officials")
_PARTICLES = {"de", "del", "la", "van", "von", "der", "den", "da", "di", "dos", "le", "bin", "al"}


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    plain: bool  # it has an initial or a common given name, so it is hardly anything but a person's


def leading_names(text: str) -> tuple[list[Name], str]:
    """The names that a line starts with, and whatever follows them."""
    if label := BYLINE.match(text):
        text = text[label.end() :]
    text = _NOTE_MARKS.sub(",", _RANKS.sub("", _HONOURS.sub("", text)))
    pieces = [piece.strip() for piece in _SEPARATOR.split(re.sub(r" ?\(", ", (", text)) if piece.strip()]
    names: list[Name] = []
    for index, piece in enumerate(pieces):
        if (name := _name(piece)) is None:
            is_town = len(names) == 1 and folded(piece.rstrip("0123456789- ")) in vocabulary("states")
            return [] if is_town else names, ", ".join(pieces[index:])
        names.append(name)
    return names, ""


def is_byline(text: str) -> bool:
    names, rest = leading_names(text)
    return bool(names) and not rest and (any(name.plain for name in names) or bool(BYLINE.match(text)))


def uninverted(text: str) -> str:
    """Meta tags give "Family, Given"."""
    family, comma, given = text.partition(", ")
    return f"{given} {family}" if comma and " " not in family and "," not in given else text


def _name(text: str) -> Name | None:
    parts = re.sub(r"\.(?=[^\W\d_]{2})", ". ", text).split()
    proper = [part for part in parts if part not in _PARTICLES]
    if not 2 <= len(proper) <= 4 or not all(part[0].isupper() for part in proper) or parts[-1] in _PARTICLES:
        return None
    initials = [part for part in proper if _INITIALS.fullmatch(part)]
    if proper[-1] in initials or not all(_PART.fullmatch(part) for part in proper if part not in initials):
        return None
    plain = words(text)
    if " ".join(plain) in vocabulary("not_titles") or " ".join(plain) in vocabulary("kinds"):
        return None
    if plain[:2] == ["u", "s"] or any(vocabulary(name).intersection(plain) for name in _NOT_IN_A_NAME):
        return None
    if len({part.isupper() for part in proper if part not in initials and len(part) > 2}) > 1:
        return None  # an abbreviation among words
    has_initial = any("." in part for part in initials)
    return Name(" ".join(parts), has_initial or plain[0] in vocabulary("given_names"))


def split_names(text: str) -> tuple[str, ...]:
    """The persons in a text that is known to list some, each as "Given Family"."""
    return tuple(name.text for line in re.split(r"[;\n]", text) for name in leading_names(uninverted(line.strip()))[0])
