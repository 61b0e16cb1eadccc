"""The rules that might locate a marked field, those likeliest to hold for other documents first."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from engine.metadata.layout import Spot
from engine.metadata.templates.making.marks import Passage
from engine.metadata.templates.making.shapes import Written, by_wording, date_shape, shape_of
from engine.metadata.templates.scroll import Scroll, size_of

DATES = ("date", "year")
CODES = ("report_numbers", "series", "edition", "isbns", "issn", "doi", "contract_numbers")
CONSTANTS = ("publisher", "place", "institution", "distribution")  # the same throughout a series
_MOST_AUTHORS = 12
_LONGEST_LABEL = 40
_SEPARATOR = r"[:;,.|•·(–—-]"
_TO_A_CHANGE = {"select": "changeSizeOrWeight", "inclusive": "before"}


@dataclass(frozen=True)
class Target:
    field: str
    passages: Sequence[Passage]
    scroll: Scroll
    earlier: Sequence[str]  # the names of the rules so far
    is_free: Callable[[str], bool]  # the text holds none of the sample's own values

    @property
    def first(self) -> Passage:
        return self.passages[0]

    def beside(self, spot: Spot, step: int) -> Spot | None:
        """The line before or after, if its wording may be relied on."""
        at = self.scroll.spots.index(spot) + step
        other = self.scroll.spots[at] if 0 <= at < len(self.scroll.spots) else None
        return other if other and len(other.text) <= 2 * _LONGEST_LABEL and self.is_free(other.text) else None


def beginnings(target: Target) -> Iterator[Written]:
    spot = target.first.spots[0]
    previous = target.beside(spot, -1)
    after_previous = [_anywhere(by_wording(previous) | {"inclusive": "after"})] if previous else []
    is_labelled = previous and re.search(r"(?i)(?::|\bby|^abstract|^summary|^authors?)$", previous.text)
    yield from map(_anywhere, _by_own_wording(target))
    yield from after_previous if is_labelled else ()
    if target.field == "subtitle" and "title" in target.earlier:
        yield from ({"select": "below(title)"}, {"select": "chooseFieldBegin(title)"})
    if target.field == "title":
        yield from map(_anywhere, _by_type(spot))
    for name in reversed(target.earlier):
        yield from ({"select": f"{side}({name})"} for side in ("below", "rightof", "above", "leftof"))
        yield {"select": name, "inclusive": "after"}
    if target.field == "authors":
        yield from ({"select": "containsOnlyName"}, _anywhere({"select": "containsOnlyName"}))
        yield from ({"select": "containsName"}, _anywhere({"select": "containsName"}))
    if target.field in DATES:
        yield from (_anywhere({"select": "dateformat"}), {"select": "dateformat"})
    yield {"select": _sized(spot)}
    yield from map(_anywhere, _by_type(spot))
    yield from () if is_labelled else after_previous
    yield from ({"select": f"chooseFieldBegin({name})"} for name in target.earlier)


def endings(target: Target) -> Iterator[Written]:
    """Each holds the keys that go with a beginning."""
    last = target.passages[-1].spots[-1]
    if target.field in (*DATES, *CODES, *CONSTANTS):
        yield {}
    yield {"end": "blockEnd"}
    if target.field == "authors":
        yield {"max": _MOST_AUTHORS}
    yield from ({"end": each} for each in ("paraEnd", _TO_A_CHANGE, "verticalSpace(1)", "verticalSpace(2)"))
    yield {"end": {"select": "changeSizeOrWeightOrAllCaps", "inclusive": "before"}}
    yield from ({"end": {"select": name, "inclusive": "before"}} for name in target.earlier)
    yield {}
    if target.field in CONSTANTS:
        yield {"end": by_wording(last)}
    if following := target.beside(last, 1):
        yield {"end": by_wording(following) | {"inclusive": "before"}}
    if len(target.passages) > 1:
        yield {"max": len(target.passages)}


def filters(target: Target) -> Iterator[Written]:
    """For a mark that is a part of its lines."""
    before, after = target.first.before, target.passages[-1].after
    yield {}
    if (before or after) and (shape := _value_shape(target)):
        yield {"filter": f"{_label(target) or ''} ?({shape})".removeprefix(" ?")}
    for opening in _openings(target) if before or after or target.field == "subtitle" else ():
        for closing in _closings(after, target):
            yield {"filter": f"{opening}(.+?){closing}"}


def _by_own_wording(target: Target) -> Iterator[Written]:
    label, shape, passage = _label(target), _value_shape(target), target.first
    spot = passage.spots[0]
    if target.field in CONSTANTS and not (passage.before or passage.after):
        yield by_wording(spot)
    if shape:
        if not passage.before:
            yield {"pattern": f"^{shape}" + "$" * (not passage.after and len(passage.spots) == 1), "case": True}
        if label:
            yield {"pattern": f"^(?:{label} ?)?{shape}" + "$" * (not passage.after), "case": True}
            yield {"pattern": f"{label} ?{shape}", "case": True}
        yield {"pattern": shape, "case": True}
    elif label:
        yield {"pattern": f"^{label}"}


def _value_shape(target: Target) -> str | None:
    text = target.first.text.partition("\n")[0]
    if target.field in DATES:
        return date_shape(text)
    return shape_of(text) if target.field in CONSTANTS or (target.field in CODES and re.search(r"\d", text)) else None


def _label(target: Target) -> str | None:
    before = target.first.before.strip()
    return shape_of(before) if 0 < len(before) <= _LONGEST_LABEL and target.is_free(before) else None


def _openings(target: Target) -> Iterator[str]:
    if not target.first.before:
        yield "^"
    if target.field == "subtitle":
        yield "[:–—] ?"
    if label := _label(target):
        yield f"{label} ?"
    if sign := re.search(rf"({_SEPARATOR}) ?$", target.first.before):
        yield f"{shape_of(sign[1])} ?"


def _closings(after: str, target: Target) -> Iterator[str]:
    if not after.strip():
        yield "$"
    if sign := re.match(rf" ?({_SEPARATOR}|\))", after):
        yield f"(?: ?{shape_of(sign[1])}|$)"
    if after.strip() and target.is_free(word := after.split()[0]):
        yield f"(?: ?{shape_of(word)}|$)"


def _by_type(spot: Spot) -> Iterator[Written]:
    yield {"select": "largest"}
    for above, below in ((0.15, 0.2), (0.06, 0.1), (0.02, 0.03)):
        yield {"select": f"largest({max(spot.depth - above, 0):.2f}, {min(spot.depth + below, 1):.2f})"}
    yield {"select": _sized(spot)}


def _sized(spot: Spot) -> str:
    size, play = size_of(spot), 0.15 if spot.page.ocr else 0.04
    return f"size({size * (1 - play):.1f}, {size * (1 + play):.1f})"


def _anywhere(selector: Written) -> Written:
    return selector | {"scope": "document"}
