"""A dash for the same authors may be drawn as a rule, which leaves only a gap in the text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.entities.references.likeness import CAPITAL, YEAR
from engine.entities.references.row import Row

_AFTER_A_DASH = re.compile(rf"(?P<mark>[.,] ?)?(?:\(?{YEAR}[a-z]?[.,)]+ \S|(?:and|&) {CAPITAL})")
_NEAR = 6  # rows
_SHORTEST, _LONGEST = 1.5, 8  # in ems


def with_drawn_dashes(rows: Sequence[Row]) -> Iterator[Row]:
    for place, row in enumerate(rows):
        if place and row.placed and (found := _AFTER_A_DASH.match(row.text)):
            near = rows[max(place - _NEAR, 0) : place + _NEAR]
            lefts = [each.left for each in near if each.is_under(row) or row.is_under(each)]
            edge = min(lefts, default=row.left)
            others = [each.left for each in near if each.left in lefts and not _AFTER_A_DASH.match(each.text)]
            is_deepest = bool(others) and row.left > max(others) + row.em / 2 and max(others) > edge + row.em / 2
            if (found["mark"] or is_deepest) and _SHORTEST < (row.left - edge) / row.em < _LONGEST:
                yield replace(row, text=f"———{'' if found['mark'] else ' '}{row.text}", left=edge)
                continue
        yield row
