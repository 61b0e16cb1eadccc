"""A person's name on a line of a title page, as OCR leaves it."""

import re

from engine.metadata.names import split_names
from engine.metadata.names.parts import PARTICLES, is_given_name, is_initials, is_name_word, recased
from engine.metadata.theses.roles import is_place
from engine.metadata.vocabulary import words

_MISREAD_STOP = re.compile(r"(?<![\w'’-])([A-Z])(?:[,;:*°&í%¢?!]|\.[.,])(?= ?[A-Z][\w.])")
_MISREAD_CAPITAL = re.compile(r"\b(?:l(?=[a-z]{2,} [A-Z])(?!a |e |as |os )|Q(?=[b-df-hj-np-tv-z]))")
_DEGREES_HELD = re.compile(r"(?<=\w)(?:[,;] ?[ABMS]\. ?(?:[A-Z][a-z]{0,3}\.? ?){1,3}){2,5}$")
_MISREAD_JUNIOR = re.compile(r", ?[dJ][rx][.,]?$")
_AROUND_A_NAME = re.compile(r"^/s/ |\(.{0,30}\)|,? \d{4}-?$|(?<= )[\d*]{1,2}$|^[a-z] |(?<=[a-z]{3})\.(?= |$)")
NO_NAME = {"of", "the", "and", "in", "for", "on", "to", "with", "by", "an", "university", "college", "institute"}


def names_in(text: str, *, expected: bool = False) -> tuple[str, ...]:
    """Where a name is `expected`, one made of everyday words will do."""
    text = _MISREAD_JUNIOR.sub(", Jr.", _MISREAD_STOP.sub(r"\1.", text))
    text = _MISREAD_CAPITAL.sub(lambda letter: "I" if letter[0] == "l" else "O", text)
    text = _DEGREES_HELD.sub("", text)
    text = " ".join(_AROUND_A_NAME.sub(" ", text).split()).strip(" ,:;")
    if is_place(text):
        return ()
    if names := split_names(text):
        return names
    # OCR makes a few small letters of an initial that a librarian has spelled out in pencil.
    parts = [part for part in text.partition(",")[0].split() if len(part) > 2 or part[0].isupper() or part in PARTICLES]
    is_shaped = all(is_initials(part) or is_name_word(part) or part in PARTICLES for part in parts)
    if expected and 2 <= len(parts) <= 6 and is_shaped and NO_NAME.isdisjoint(words(text)):
        return (" ".join(recased(parts)),)
    return ()


def is_plain(name: str) -> bool:
    """Hardly anything but a person's."""
    parts = name.split()
    return is_given_name(parts[0]) or any(is_initials(part) and "." in part for part in parts)
