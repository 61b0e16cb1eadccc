"""What marks a text as something that stands beside a title, and is not one."""

import re
from functools import lru_cache

from engine.metadata.corporate.bodies import is_body, is_federal_body, short_names, without_bodies
from engine.metadata.names import BYLINE, is_byline
from engine.metadata.values.dates import find_dates, without_dates
from engine.metadata.values.number_shapes import is_just_a_number
from engine.metadata.vocabulary import folded, vocabulary, words

_IMPRINT = re.compile(
    r"https?://|www\.|\w@\w|\.gov\b|^arxiv:|\bwashington,? d\.? ?c|, [A-Z][\w.]{1,14},? \d{5}\b|^p(?:age|ágina) \d"
    r"|^(?:prepared|submitted|sponsored|issued|published|initiated|approved|available) (?:by|for|to|in|under|online)\b"
    r"|^(?:foreword|illustrat(?:ed|ions)|photo(?:graph)?s?|edited|compiled|translated) by\b|^report (?:no\.|number)"
    r"|^(?:memorandum for|distribution statement|a report (?:by|to)|in cooperation with)\b|^(?:to|from|date):",
    re.IGNORECASE,
)
_EDITION = re.compile(
    r"(?:version|revision|rev\.|vol\.|volume|issue|no\.|number) ?[\d.]+\W*|\w+ edition", re.IGNORECASE
)
_DATE_WORDS = {"updated", "revised", "printed", "reprinted", "published", "issued", "approved", "expires", "date"}
_LETTERS = re.compile(r"[^\W\d_]{3}")
_SECTION = re.compile(r"(?:\d{1,2}\.(?:\d{1,2})?|[a-zIVX]\.|[•▪-]|(?i:figure|table|section) \d{1,2}\.?) ")
_FILE_NAME = re.compile(
    r"\.(?:pdf|docx?|rtf|wpd?|wp\d|tmp|dvi|tex|indd|qxd|qxp|pmd|pptx?|xlsx?|txt|html?|ps|fm|p65)\b"
    r"|_|\\|^microsoft \w+ - |^untitled|\btemplate\b|^\W*\w{1,4}#|^(?:cpy |scanned |new )?document ?\d*$",
    re.IGNORECASE,
)


@lru_cache(maxsize=512)
def is_imprint(text: str) -> bool:
    """A line that stands beside a title and is never part of it: a date, number, issuer, address or byline."""
    if _IMPRINT.search(text) or BYLINE.fullmatch(text) or is_federal_body(text) or is_just_a_number(text):
        return True
    is_date = any(not date.bare for date in find_dates(text)) and _DATE_WORDS.issuperset(words(without_dates(text)))
    return is_date or is_byline(text)


_PERIODIC = re.compile(
    r"(?i)\b(?:(?:semi-?|bi-?)?annual|biennial|quarterly|monthly|weekly) (?:\w+ ){0,2}"
    r"(?:report|review|summary|bulletin|update|plan)\b|\b(?:newsletter|yearbook|informe anual)\b"
    r"|\bvol(?:ume|\.)? ?\w+,? (?:no\b|number|issue)"
)


def is_banner(text: str) -> bool:
    """It says what kind of thing this is, or marks it, but not which one it is."""
    rest = [word for word in words(without_bodies(without_dates(text))) if word not in short_names()]
    plain = " ".join(rest).removesuffix(" de")
    kind = plain.removeprefix("final ").removeprefix("draft ")
    return kind in vocabulary("kinds") or plain in vocabulary("not_titles")


def is_file_name(text: str) -> bool:
    """What programs put in a file's properties when nobody gives them a title."""
    return bool(_FILE_NAME.search(text)) or (" " not in text and not text.isalpha()) or text.islower()


@lru_cache(maxsize=512)
def plausibility(text: str) -> float:
    """From 0 for what cannot be a title to 1 for a text with nothing against it."""
    letters, parts = sum(character.isalpha() for character in text), text.split()
    if (
        len(text) > 400
        or not _LETTERS.search(text)
        or len(parts) > 45
        or _EDITION.fullmatch(text)
        or folded(text) in vocabulary("not_titles")
    ):
        return 0
    faults = (
        (is_imprint(text), 0.2),
        (is_banner(text), 0.4),
        (is_body(text), 0.55),
        (parts[0].isupper() and folded(" ".join(parts[1:])) in vocabulary("kinds"), 0.8),  # perhaps a series
        (sum(len(part) == 1 for part in parts) > max(len(parts) / 2, 2), 0.2),  # letter-spaced decoration
        (letters < 0.5 * len(text), 0.5),
        (bool(_SECTION.match(text)), 0.3),
        (text[0].islower() and parts[0].islower(), 0.6),
        (text.endswith((":", ",")) or (text.endswith(".") and len(parts) > 6 and not text.isupper()), 0.6),
        (len(parts) > 28, 0.7),
        (len(parts) == 1 and text.isascii(), 0.8),
    )
    score = 1.0
    for found, factor in faults:
        score *= factor if found else 1
    return score


def names_a_periodical(title: str) -> bool:
    return _PERIODIC.search(title) is not None
