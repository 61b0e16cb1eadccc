"""The numbers printed on a file's pages, which tell where in a larger work it stands."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from engine.reading.document import Line
from grouping.divisions import Division, in_heading

Margins = Mapping[int, list[Line]]  # the lines at the top and foot, by the page's place in the file

_FOLIO = re.compile(r"^\W{0,2}(?:page )?(\d{1,4})(?:\W{0,2}$| of \d+$| )|(?: page)? (\d{1,4})$", re.IGNORECASE)
_COMPOUND_FOLIO = re.compile(r"(?:^|\s)(\d{1,2}|[A-H]) ?[-–] ?(\d{1,3})(?:$|\s)")
_FRONT = 5


def printed_range(margins: Margins, page_count: int | None) -> tuple[int | None, int | None]:
    """The numbers of its first and last pages, counted on to those that bear none. A cover may come to 0 or less."""
    if not page_count:
        return None, None
    front = _offset(margins, (place for place in margins if place <= _FRONT))
    end = _offset(margins, (place for place in margins if place > page_count - _FRONT))
    return None if front is None else front + 1, None if end is None else end + page_count


def _offset(margins: Margins, places: Iterable[int]) -> int | None:
    """Between printed number and place. A year or a volume number does not go up from page to page."""
    offsets = Counter(offset for place in places for offset in {number - place for number in _numbers(margins[place])})
    return next((offset for offset, count in offsets.most_common(1) if count >= 2), None)


def _numbers(lines: list[Line]) -> list[int]:
    plain = (line.text for line in lines if len(line.text) < 150 and not _COMPOUND_FOLIO.fullmatch(line.text))
    return [int(match[1] or match[2]) for text in plain for match in _FOLIO.finditer(text)]


def division_by_folios(margins: Margins) -> Division | None:
    """Pages 3-1 to 3-14, from its first page to its last, are a third chapter."""
    agreeing = Counter(
        each
        for place, lines in margins.items()
        for each in {
            (match[1], int(match[2]) - place) for line in lines for match in _COMPOUND_FOLIO.finditer(line.text[:150])
        }
    )
    for (prefix, offset), count in agreeing.most_common(1):
        if offset == 0 and count >= max(2, 0.7 * len(margins)) and prefix != "1":  # a short whole is all "1-"
            return in_heading(f"{'chapter' if prefix.isdigit() else 'appendix'} {prefix}")
    return None
