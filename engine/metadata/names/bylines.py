"""Recognising persons' names in a line that may hold anything."""

import re
from dataclasses import dataclass

from engine.metadata.names.parts import (
    BYLINE,
    GENERATION,
    HONOUR,
    NOTE_MARKS,
    PARTICLES,
    is_given_name,
    is_initials,
    is_name_word,
    names_a_thing,
    tokens,
)
from engine.metadata.vocabulary import folded, vocabulary

_HONOURS = re.compile(
    rf",? \(?(?:{GENERATION.pattern}|Ph\. ?D\b\.?|PhD\b)\)?|(?<=[a-z]),? \(?{HONOUR.pattern}\)?(?=[,;\d*]| and | ?$)"
)
_RANKS = re.compile(r"\b(?:Dr|Mr|Mrs|Ms|Prof|Lt|Col|Maj|Capt|LTC|COL|MAJ|CPT|CAPT|CDR|LCDR|LT)\b\.? ")
_OTHERS = re.compile(r",? (?:\.\.\. )?\[?(?:et\.? al\b\.?|and (?:[\w-]+ )?others\b)\]?\.?")
_SEPARATOR = re.compile(r"[,;&·•|]| (?:and|AND|y)(?: |$)|^and ")


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    plain: bool  # it has an initial or a common given name, so it is hardly anything but a person's


def leading_names(text: str) -> tuple[list[Name], str]:
    """The names that a line starts with, and whatever follows them."""
    if label := BYLINE.match(text):
        text = text[label.end() :]
    text = NOTE_MARKS.sub(",", _RANKS.sub("", _HONOURS.sub("", _OTHERS.sub("", text))))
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
    is_one_name = sum(word.lower() not in PARTICLES for word in family.split()) <= 1
    return f"{given} {family}" if comma and is_one_name and "," not in given else text


def _name(text: str) -> Name | None:
    parts = tokens(text)
    proper = [part for part in parts if part not in PARTICLES]
    if not 2 <= len(proper) <= 5 or parts[-1] in PARTICLES or is_initials(parts[-1]):
        return None
    spelled = [part for part in proper if not is_initials(part)]
    if len(spelled) > 4 or not all(map(is_name_word, spelled)) or names_a_thing(parts):
        return None
    if folded(text) in vocabulary("not_titles") or folded(text) in vocabulary("kinds"):
        return None
    if len({part.isupper() for part in spelled if len(part) > 2}) > 1:
        return None  # an abbreviation among words
    has_initial = any("." in part and is_initials(part) for part in proper)
    return Name(" ".join(parts), has_initial or is_given_name(parts[0]))
