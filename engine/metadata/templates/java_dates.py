"""Date formats as Java's SimpleDateFormat spells them, such as "MMMM dd, yyyy"."""

import re
from functools import cache

import regex

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_PIECE = re.compile(r"''|'(?:''|[^'])*'|([A-Za-z])\1*|\s+|[^']")
_ZONE = r"(?:[a-z]{1,5}(?:[+-]\d\d?:?\d\d)?|[+-]\d\d(?::?\d\d)?)"
_LETTERS = {
    "G": "(?:ad|bc)",
    "d": r"(?:[12]\d|3[01]|0?[1-9])",
    "E": r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\.?)",
    "a": r"[ap]\.?m\.?",
    **dict.fromkeys("ML", "(?:1[0-2]|0?[1-9])"),
    **dict.fromkeys("yY", r"(?:\d{4}|\d\d)"),
    **dict.fromkeys("wWFuHkKhms", r"\d\d?"),
    **dict.fromkeys("DS", r"\d{1,3}"),
    **dict.fromkeys("zZX", _ZONE),
}


@cache
def date_pattern(formats: str) -> regex.Pattern[str]:
    """Finds a date in any of the formats, which are parted by |. Raises ValueError."""
    either = "|".join(_translated(each.strip()) for each in formats.split("|"))
    return regex.compile(rf"(?<![^\W_])(?:{either})(?!\d)", regex.IGNORECASE)


def _translated(spelling: str) -> str:
    pieces = [match[0] for match in _PIECE.finditer(spelling)]
    if not pieces:
        raise ValueError("a date format is empty")
    if "".join(pieces) != spelling:
        raise ValueError(f"the date format {spelling!r} has a quotation mark that is not closed")
    return "".join(map(_piece, pieces))


def _piece(piece: str) -> str:
    letter = piece[0]
    if letter == "'":
        return regex.escape(piece[1:-1].replace("''", "'") or "'")
    if letter.isspace():
        return " ?"  # OCR drops spaces
    if letter in "ML" and len(piece) > 2:
        return MONTH
    if letter in "yY" and len(piece) > 2:
        return r"\d{4}"
    if letter.isascii() and letter.isalpha() and letter not in _LETTERS:
        raise ValueError(f"the letter {letter!r} means nothing in a date format; put words between single quotes")
    return _LETTERS.get(letter) or regex.escape(piece)
