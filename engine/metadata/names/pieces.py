"""Cutting a list of persons at its punctuation, and taking away what is no part of any name."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

from engine.metadata.names.parts import (
    BYLINE,
    GENERATION,
    HONOUR,
    NOTE_MARKS,
    PARTICLES,
    is_given_name,
    is_initials,
    is_rank,
    is_spanish_surname,
    tokens,
)

LONGEST_LIST = 5_000  # characters
_ASIDES = re.compile(
    r"\([^()]{0,200}\)|\[[^\[\]]{0,200}\]|[\"“][^\W\d]{1,20}[\"”]|(?<!\S)\S{1,60}@\S+|https?://\S+|\borcid\b:?"
    r"|\b(?:\d{4}-){3}\d{3}[\dX]\b",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(r"\b(?:[a-z]{3,12}ed |written )?by\b|\b(?:assistance|direction|supervision|statement) of\b")
_ORDINAL_OF_RANK = re.compile(r"\b(?:first|second|[12]\S{0,2}) (?=l(?:ieutenan)?t\b|class\b)", re.IGNORECASE)
_OTHERS = re.compile(r"\bet\.? ?al\b\.?|\b(?:and|y) (?:\w+ )?(?:others|otros)\b|\beds?\.\s*$", re.IGNORECASE)
_SEPARATOR = re.compile(r"([,;:&·•|/\n(]|\s[–—-]+\s|(?<![\w-])(?:and|AND|And|with)(?![\w-])|(?<= )y(?= ))")


@dataclass(frozen=True, slots=True)
class Piece:
    words: tuple[str, ...]
    before: str  # what parts it from the one before: ",", a line end alone, or ";" for anything stronger


def pieces(text: str) -> list[Piece]:
    found: list[Piece] = []
    marks = ";"
    for index, stretch in enumerate(_SEPARATOR.split(_cleaned(text))):
        if index % 2:
            marks += stretch
        elif words := _stripped(tokens(stretch), opens=bool(marks.strip(",\n"))):
            first, *rest = _run_together(words)
            before = ";" if marks.strip(",\n") else "," if "," in marks else "\n"
            found += [Piece(tuple(first), before), *(Piece(tuple(each), ";") for each in rest)]
            marks = ""
    return found


def _cleaned(text: str) -> str:
    text = "\n".join(" ".join(line.split()) for line in unicodedata.normalize("NFC", text[:LONGEST_LIST]).splitlines())
    text = text.strip()
    if text.startswith("[") and text.rstrip(".").endswith("]"):
        text = text.rstrip(".")[1:-1]
    if label := BYLINE.match(text):
        text = text[label.end() :]
    text = _INTRODUCTION.sub(";", _ORDINAL_OF_RANK.sub("", text))
    text = re.sub(r"(?<=\w)-\n(?=[a-z])|(?<=\w-)\n", "", text)
    text = re.sub(r"\b(P[Hh])\. D\b", r"\1.D", _OTHERS.sub("", _ASIDES.sub(_gap, text)))
    text = re.sub(r"(\S+) y (?=\S+(?:[,;\n]|$))", _double_surname, text)
    return re.sub(r"\b(?:Ph\.D|Ed\.D)\b\.?", ",", NOTE_MARKS.sub(",", text))


def _gap(aside: re.Match[str]) -> str:
    """A nickname stands inside a name; anything else ends it."""
    inside = re.match(r" (?:[A-Z]\. )?[A-Z][\w'’-]+ ?(?:[,;\n(\[]|and |$)", aside.string[aside.end() :])
    return "" if inside or aside[0][0] in '"“' else ","


def _double_surname(found: re.Match[str]) -> str:
    """Ortega y Gasset is one person; without its spaces the "y" is not taken for "and"."""
    return f"{found[1]} y\N{NO-BREAK SPACE}" if is_spanish_surname(found[1]) else found[0]


def _stripped(words: list[str], *, opens: bool) -> list[str]:
    """Without ranks and honours. Major may be a surname, and M.D. initials."""
    words = [word for word in (word.strip('_~="“”‘)[]{}') for word in words) if any(map(str.isalnum, word))]
    if opens and [word.lower() for word in words] == ["major"]:
        return words
    while words and is_rank(words[0]):
        words.pop(0)
    while len(words) > 2 and (is_rank(words[-1]) or HONOUR.fullmatch(words[-1])) and not is_initials(words[-2]):
        words.pop()
    while len(words) > 1 and is_rank(words[-1]) and words[-1].lower().rstrip(".") != "major":
        words.pop()
    return [word.rstrip(".'") if len(word) > 3 and word[:-1].isalpha() else word for word in words]


def _run_together(words: list[str]) -> list[list[str]]:
    """Names set side by side, told apart by their initials: "J. Doe A. Roe" or "Doe J. Roe A."."""
    initials = [is_initials(word) for word in words]
    family_first = not initials[0] and initials[-1] and initials[1:2] == [True] and not is_given_name(words[0])
    starts = [0]
    for index in range(2, len(words) - 1):
        if family_first:
            begins = initials[index - 1] and not initials[index]
        else:
            after_surname = (
                initials[index - 2] and not initials[index - 1] and words[index - 1].lower() not in PARTICLES
            )
            begins = after_surname and any(initials[index:-1][:2]) and not GENERATION.fullmatch(words[index])
        starts += [index] if begins else []
    return [words[start:end] for start, end in pairwise([*starts, len(words)])]
