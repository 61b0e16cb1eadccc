"""From one document's wording to a pattern that its siblings' would match: any number, any date."""

import re
from typing import Any

from engine.metadata.layout import Spot
from engine.metadata.templates.java_dates import MONTH

Written = dict[str, Any]  # a rule or a selector, as a template spells it

_ANY_MONTH = r"[A-Za-z]{3,9}\.?"
_ANY_NUMBER = r"\d[\w./–-]*"
_ANY_DASH = "[-–—]+"
_VARYING = re.compile(
    rf"(?P<month>\b{MONTH}(?=,? ?\d)|\b(?:spring|summer|fall|autumn|winter)(?= \d))"
    r"|(?P<number>\d(?:[\w./–-]*\w)?)|(?P<dash>[-–—]+)|(?P<sign>[\\^$.|?*+()\[\]{}'])",
    re.IGNORECASE,
)
_LETTERS_TO_A_SLIP = 12


def shape_of(text: str) -> str:
    return _VARYING.sub(_generalised, " ".join(text.split()))


def date_shape(text: str) -> str:
    """Its figures keep their lengths, or a report number would pass for a date."""
    parts = re.split(r"(\d+|[^\W\d_]+\.?)", " ".join(text.split()))
    return "".join(_of_a_date(part) if at % 2 else shape_of(part) for at, part in enumerate(parts))


def by_wording(spot: Spot) -> Written:
    """A selector for this line and its like."""
    if re.search(r"[\d|]", spot.text):
        return {"pattern": f"^{shape_of(spot.text)}$"}
    slips = min(len(spot.text) // _LETTERS_TO_A_SLIP, 3) if spot.page.ocr else 0
    return {"text": spot.text, "loc": "onesection"} | ({"fuzzy": slips} if slips else {})


def _generalised(found: re.Match[str]) -> str:
    if found.lastgroup == "sign":
        return "." if found[0] == "'" else f"\\{found[0]}"  # a pattern is written between single quotation marks
    return {"month": _ANY_MONTH, "number": _ANY_NUMBER, "dash": _ANY_DASH}[found.lastgroup or ""]


def _of_a_date(part: str) -> str:
    if part.isdecimal():
        return r"(?:19|20)\d\d" if len(part) == 4 else r"\d\d?"
    return _ANY_MONTH if len(part) > 2 else shape_of(part)
