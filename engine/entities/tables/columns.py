"""Where a table's columns part: at vertical rules, and at the channels that its text leaves."""

from bisect import bisect
from collections import Counter
from itertools import accumulate

from engine.entities.tables.cells import MOST_COLUMNS
from engine.entities.tables.edges import Rule
from engine.entities.tables.pieces import Band, is_number

_NEAREST_WALLS = 5  # points; nearer ones are a double rule


def dividers_of(bands: list[Band], walls: list[Rule], *, is_grid: bool) -> list[float]:
    """From left to right. `walls` are the vertical rules within the table."""
    drawn = _drawn(bands, walls)
    dividers = sorted(drawn + [x for start, x, end in _channels(bands) if not _any_between(drawn, start, end)])
    dividers = dividers[: 2 * MOST_COLUMNS]
    for x in list(dividers):
        index = dividers.index(x)
        before, after = dividers[index - 1] if index else -1e9, (*dividers, 1e9)[index + 1]
        pairs = [_either_side(band, before, x, after) for band in bands]
        if not (_has_both_sides(pairs) and (x in drawn or _parts_cells(pairs, is_grid=is_grid))):
            dividers.remove(x)
    return dividers[: MOST_COLUMNS - 1]


def _drawn(bands: list[Band], walls: list[Rule]) -> list[float]:
    middles, found = [band.y for band in bands], list[float]()
    for wall in walls:
        passes_text = bisect(middles, wall.start) < bisect(middles, wall.end)
        if passes_text and not (found and wall.at - found[-1] < _NEAREST_WALLS):
            found.append(wall.at)
    return found


def _any_between(places: list[float], start: float, end: float) -> bool:
    return bisect(places, start - 2) < bisect(places, end + 2)


def _channels(bands: list[Band]) -> list[tuple[float, float, float]]:
    """The valleys in the count of pieces over each place. Each with its middle, between the slopes on its sides."""
    steps: Counter[float] = Counter()
    for band in [band for band in bands if len(band.pieces) > 1]:
        for piece in band.pieces:
            steps[piece.left] += 1
            steps[piece.right] -= 1
    places = sorted(steps)
    depths = list(accumulate(steps[x] for x in places))
    channels, peak, low = [], 0, 0
    for index, depth in enumerate(depths[:-1]):
        if _is_valley(depths[low], min(depths[peak], depth)) and peak < low:
            start = low
            while _is_valley(depths[start - 1], depths[peak]) and start - 1 > peak:
                start -= 1
            channels.append((places[start], _clearest(places[low], places[low + 1], bands), places[index]))
            peak = low = index
        elif depth >= depths[peak]:
            peak = low = index
        elif depth < depths[low] or (depth == depths[low] and _width(places, index) > _width(places, low)):
            low = index
    return channels


def _clearest(start: float, end: float, bands: list[Band]) -> float:
    """The middle of a channel, or of what is left of it by the lone pieces that reach into it."""
    lone = [band for band in bands if len(band.pieces) == 1]
    left = max((band.right for band in lone if band.left < start < band.right < end), default=start)
    right = min((band.left for band in lone if start < band.left < end < band.right), default=end)
    return (left + right) / 2 if left < right else (start + end) / 2


def _width(places: list[float], index: int) -> float:
    return places[index + 1] - places[index]


def _is_valley(floor: int, rim: int) -> bool:
    """Spanning headers cross a channel, but many more pieces stop at it."""
    return rim > floor and (floor == 0 or (rim >= 2 * floor and rim - floor > 1))


def _either_side(band: Band, before: float, x: float, after: float) -> tuple[str, str]:
    """The texts of the two cells that a divider would make. A piece that crosses it is in neither."""
    left = [piece.text for piece in band.pieces if before < piece.right <= x + 1 and piece.x < x]
    right = [piece.text for piece in band.pieces if x - 1 <= piece.left < after and piece.x > x]
    return " ".join(left), " ".join(right)


def _has_both_sides(pairs: list[tuple[str, str]]) -> bool:
    return any(left for left, _ in pairs) and any(right for _, right in pairs)


def _parts_cells(pairs: list[tuple[str, str]], *, is_grid: bool) -> bool:
    """Not so where a header merely stands to one side of its numbers, or a currency sign does."""
    both = [(left, right) for left, right in pairs if left and right]
    if all(left in "$€£•" or right in "%*" for left, right in both):
        return False
    if is_grid:
        numbers = sum(is_number(left) and is_number(right) for left, right in both)
        return numbers > max(1, sum(map(any, pairs)) / 2)
    return True
