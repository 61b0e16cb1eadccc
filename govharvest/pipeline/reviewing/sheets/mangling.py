"""What spreadsheets do to cells that no one has touched."""

import re
from collections import Counter
from datetime import date, timedelta
from decimal import Context, Decimal

from engine.metadata.vocabulary import folded
from govharvest.pipeline.reviewing.sheets.cells import FORMULA_SIGNS, tidy

_ERROR = re.compile(r"#(?:[A-Z/0]+[!?]|N/A|#{3,})|Err:\d+")
_NUMBER = re.compile(r"[-+(]?\$?(\d[\d.,' ]{0,40}|[.,]\d{1,40})(?:[eE]([-+]?\d{1,3}))?[%)]?")
_SCIENTIFIC = re.compile(r"\d(?:[.,](\d+))?E[-+]\d+")
_DIGITS_KEPT = 15
_CUT_AT = (255, 1024, 8192, 32_000, 32_767)
_LOST = re.compile("[?\ufffd]+")
_LEGACY_ENCODINGS = ("cp1252", "latin-1", "ascii", "mac-roman", "cp437", "cp850")
_MOST_WORDS = 20

# As English, Spanish, French and German spreadsheets begin them.
_MONTHS = (
    *("jan|ene", "fe[bv]", "mar|mrz", "a[pbv]r", "ma[iy]", "jun|juin"),
    *("jul|juil", "aug|ago|aou", "sep", "o[ck]t", "nov", "de[cz]|dic"),
)
_DATE = re.compile(r"(?:\d{1,4}|[^\W\d]{3,10})(?:[-/.,: ]{1,3}(?:\d{1,4}|[^\W\d]{3,10})){1,2}\.?")
_TIME_OF_DAY = re.compile(r"(?:[ T](?:0?0|12):00(?::00)?|(?<=\d:\d\d):00)(?: ?[AP]M)?Z?$")
_SHORT_DATE = re.compile(r"\d\d?-[A-Z][a-z]{2}(?:-\d\d)?|[A-Z][a-z]{2}-\d\d")
_DAY_ZERO = date(1899, 12, 30)


def is_mangled(original: str, cell: str, *, is_unicode: bool) -> bool:
    """Whether opening and saving alone can have made the one of the other."""
    return bool(original and cell) and (
        cell.lstrip("'") == original.lstrip("'")
        or (original.upper() == cell and cell in ("TRUE", "FALSE"))
        or (original.startswith(FORMULA_SIGNS) and bool(_ERROR.fullmatch(cell)))
        or _is_same_number(original, cell)
        or _is_same_date(original, cell)
        or any(_has_same_letters(each, cell, is_unicode) for each in (original, *_cuts(original, cell)))
    )


def damage_to(original: str, cell: str, *, is_unicode: bool) -> str | None:
    """Of a cell that a person has changed: what the spreadsheet has spoilt besides, as a clause with the remedy."""
    is_date = _SHORT_DATE.fullmatch(cell) and _date_parts(cell)
    if is_date or _SCIENTIFIC.fullmatch(cell) or _ERROR.fullmatch(cell):
        return f'the spreadsheet has made "{cell[:40]}" of what was typed; format the cell as text, and type it again'
    before, after = dict.fromkeys(original.split()), dict.fromkeys(cell.split())
    gone = [word for word in before if not word.isascii() and word not in after][:_MOST_WORDS]
    new = [word for word in after if word not in before][:_MOST_WORDS]
    if any(_has_same_letters(word, other, is_unicode) for word in gone for other in new) or (
        cell.count("\ufffd") > original.count("\ufffd")
    ):
        return 'letters were lost in saving; type them again, and save the sheet as "CSV UTF-8"'
    return None


def _cuts(original: str, cell: str) -> list[str]:
    lengths = [length for limit in _CUT_AT if abs(len(cell) - limit) <= 2 for length in (len(cell), len(cell) - 1)]
    return [original[:length] + "…" * (len(cell) - length) for length in lengths if length < len(original)]


def _has_same_letters(original: str, cell: str, is_unicode: bool) -> bool:
    if original.isascii() or original == cell:
        return original == cell
    misread = (original.encode().decode(encoding, "replace") for encoding in ("cp1252", "latin-1", "mac-roman"))
    narrowed = (original.encode(encoding, "replace").decode("cp1252", "replace") for encoding in _LEGACY_ENCODINGS)
    if _LOST.sub("?", cell) in {_LOST.sub("?", tidy(each)) for each in (*misread, *narrowed)}:
        return True
    # For a letter that it lacks, Windows may write a like one.
    kept = (ours == theirs or not ours.encode("cp1252", "ignore") for ours, theirs in zip(original, cell, strict=True))
    return not is_unicode and len(original) == len(cell) and all(kept)


def _is_same_number(original: str, cell: str) -> bool:
    shown = _SCIENTIFIC.fullmatch(cell)
    digits = min(1 + len(shown[1] or ""), _DIGITS_KEPT) if shown else _DIGITS_KEPT
    roundings = Context(digits, "ROUND_HALF_UP"), Context(digits, "ROUND_DOWN")
    return any(each.plus(number) in _numbers(cell) for number in _numbers(original) for each in roundings)


def _numbers(text: str) -> set[Decimal]:
    """With either mark as the decimal point."""
    if not (found := _NUMBER.fullmatch(text)):
        return set()
    readings = (re.sub(f"[^\\d{point}]", "", found[1]).replace(",", ".") for point in ".,")
    return {Decimal(f"{each}e{found[2] or 0}") for each in readings if each.count(".") <= 1}


def _is_same_date(original: str, cell: str) -> bool:
    """A spreadsheet reorders and respells the parts, and adds a year or the first of the month."""
    years = [set(re.findall(r"\b\d{4}\b", each)) for each in (original, cell) if not each.isdecimal()]
    if not years or (len(years) == 2 and all(years) and years[0] != years[1]):
        return False
    before, after = _date_parts(original), _date_parts(_TIME_OF_DAY.sub("", cell))
    is_respelled = len(after) == 3 or any(map(str.isalpha, cell)) or ":" in original
    if not (before and after and is_respelled and min(before) <= 24):
        return False
    old, new = (Counter(part % 100 for part in parts) for parts in (before, after))
    return old <= new and (max(before) <= 31 or {1}.issuperset(new - old))


def _date_parts(text: str) -> list[int]:
    """Empty unless it has the shape of a date, or of the count of days that a spreadsheet keeps one as."""
    if re.fullmatch(r"\d{4,5}", text):
        text = (_DAY_ZERO + timedelta(int(text))).isoformat()
    words = re.findall(r"\d+|[^\W\d]+", text) if _DATE.fullmatch(text) else []
    parts = [int(word) if word.isdecimal() else _month(word) for word in words]
    return [] if -1 in parts else parts


def _month(word: str) -> int:
    return next((number for number, start in enumerate(_MONTHS, 1) if re.match(start, folded(word))), -1)
