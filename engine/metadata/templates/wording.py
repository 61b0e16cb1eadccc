"""Selectors that go by what a line says."""

import re
from functools import cache

import regex

from engine.metadata.layout import Spot
from engine.metadata.names import is_byline, leading_names, uninverted
from engine.metadata.templates.java_dates import MONTH, date_pattern
from engine.metadata.templates.scroll import Search
from engine.metadata.vocabulary import entries

# How much of the line a text must be. "onsection" is how Flynn (2014) spells it in Table 8.
LOCATIONS = {"beginwith": "^{}", "endwith": "{}$", "contain": "{}", "onesection": "^{}$", "onsection": "^{}$"}
_USUAL_DATES = "d MMMM yyyy|MMMM d, yyyy|MMMM yyyy"
_SMALL_WORDS = re.compile(
    r"an?|the|and|but|n?or|as|at|by|for|from|in|into|of|on|over|per|to|under|upon|via|with|de|del|el|en|las?|los|para|y"
)
_WORD = re.compile(r"[^\W\d_][\w'’-]*")
_BEFORE_A_NAME = re.compile(r"[:;,(]| (?:by|and|with) ")


def text_pattern(texts: list[str], location: str, *, case: bool, fuzzy: int) -> regex.Pattern[str]:
    either = "|".join(regex.escape(" ".join(text.split())) for text in texts)
    source = f"(?:{either})" + (f"{{e<={fuzzy}}}" if fuzzy else "")
    return regex.compile(LOCATIONS[location].format(source), 0 if case else regex.IGNORECASE)


def usual_date(search: Search) -> int | None:
    return search.matching(date_pattern(_USUAL_DATES))


def begins_with_month(search: Search) -> int | None:
    return search.first(lambda spot: re.match(MONTH, spot.text, re.IGNORECASE))


def city_and_state(search: Search) -> int | None:
    return search.first(lambda spot: _city_and_state().search(spot.text))


def contains_name(search: Search) -> int | None:
    def has_name(spot: Spot) -> bool:
        pieces = [spot.text, uninverted(spot.text), *_BEFORE_A_NAME.split(spot.text)]
        return any(name.plain for piece in pieces for name in leading_names(piece.strip())[0])

    return search.first(has_name)


def only_names(search: Search) -> int | None:
    return search.first(lambda spot: is_byline(spot.text) or is_byline(uninverted(spot.text)))


def capitalised(search: Search, least_words: float = 4) -> int | None:
    return search.first(lambda spot: len(spot.text.split()) >= least_words and is_capitalised(spot.text))


def is_capitalised(text: str) -> bool:
    """In title case, or all in capitals."""
    words = _WORD.findall(text)
    small = [word for word in words if word[0].islower()]
    return len(small) < len(words) and all(map(_SMALL_WORDS.fullmatch, small))


@cache
def _city_and_state() -> re.Pattern[str]:
    forms = [form for entry in entries("state_abbreviations") for form in entry.split(" = ")]
    states = "|".join(re.escape(spelling) for form in forms for spelling in (form, form.upper()))
    return re.compile(rf"\b[A-Z][\w.'’-]{{1,30}}, ?(?:{states})(?!\w)")
