"""The body that grants the degree."""

import re
from collections.abc import Iterator
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from engine.metadata.theses.degrees import as_a_name
from engine.metadata.theses.lines import Finding, Passage
from engine.metadata.vocabulary import entries, squeezed

_TOKEN = re.compile(r"[^\W\d_]+|&")
_ANCHOR = re.compile(r"universi(?:ty|dad)|institut[eo]|college|school|academy", re.IGNORECASE)
_REACH = 6  # words on either side of the anchor
_STOP = (
    r"(?i:the|of|in|at|to|by|for|from|and|on|an?|la|en|por|para|faculty|graduate|school|college|department|degree"
    r"|division|submitted|presented|thesis|dissertation|doctor|master|philosophy|partial|recinto|facultad)\b"
)
_PROPER = rf"(?!{_STOP})[A-ZÁÉÍÓÚ](?:(?<=S)t\.|[\w&'’-]+|\.|(?= ?&))(?: ?&)?"
_NAME = rf"{_PROPER}(?: {_PROPER}){{0,3}}"
_UNLISTED = [
    (re.compile(rf"(?<![\w-]){pattern}"), strength)
    for pattern, strength in (
        (rf"(?:{_NAME} )?(?i:university\sof\s(?:the\s)?){_NAME}(?: at {_NAME})?", 1.6),
        (rf"{_NAME} (?i:university)\b", 1.6),
        (rf"(?<=(?i:of|to|at) ){_NAME}\n(?i:university\b(?!\sof))", 1.6),
        (rf"(?i:universidad)(?: (?i:de la|de los|del?))? {_NAME}(?: (?i:del?) {_NAME})?", 1.6),
        (rf"{_NAME} (?i:institute)\b(?: (?i:of) {_NAME})?", 1.2),
        (rf"(?i:instituto) {_NAME}(?: (?i:del?) {_NAME})?", 1.2),
        (rf"{_NAME} (?i:college|academy|seminary)\b(?! (?i:of))", 0.9),
    )
]

Span = tuple[int, int]


def find_institution(passage: Passage) -> Finding[str] | None:
    """A university before its institutes and colleges, and otherwise the first that is named."""
    listed = list(_listed(passage.text))
    found = dict(listed)
    for pattern, strength in _UNLISTED:
        for match in pattern.finditer(passage.text):
            start, end = match.span()
            inside = [(left, right) for (left, right), _ in listed if left < end and start < right]
            if all(start <= left and right <= end and end - start > right - left + 3 for left, right in inside):
                found = {span: each for span, each in found.items() if span not in inside}
                found[start, end] = as_a_name(match[0]), strength
    if not found:
        return None
    span = max(found, key=lambda span: (found[span][1], len(found[span][0]) * _is_campus(found[span][0]), -span[0]))
    name, strength = found[span]
    return Finding(name, passage.within(*span), strength)


def _is_campus(name: str) -> bool:
    return "," in name or " at " in name


def _listed(text: str) -> Iterator[tuple[Span, tuple[str, float]]]:
    tokens = list(_TOKEN.finditer(text))
    for index in [index for index, token in enumerate(tokens) if _ANCHOR.fullmatch(token[0])][:12]:
        spans = [
            (first.start(), last.end())
            for first in tokens[max(index - _REACH, 0) : index + 1]
            for last in tokens[index : index + _REACH]
        ]
        if readings := [(*near, span) for span in spans if (near := _nearest(squeezed(text[span[0] : span[1]])))]:
            _, name, (start, end) = max(readings)
            if not re.search(r"(?i)\bthe\s$", text[:start]):
                name = name.removeprefix("The ")
            yield (start, end), (name, 2.0 if "Universi" in name else 1.9)


def _nearest(printed: str) -> tuple[int, str] | None:
    """How much of a listed name was read right, and the name."""
    names = _universities()
    most = 0 if len(printed) < 17 else 1 if len(printed) < 20 else 2
    near = process.extractOne(printed, names.keys(), scorer=Levenshtein.distance, score_cutoff=most)
    return (len(near[0]) - 3 * int(near[1]), names[near[0]]) if near else None


@cache
def _universities() -> dict[str, str]:
    return {squeezed(entry.removeprefix("The ")): entry.replace(";", ",") for entry in entries("universities")}
