"""How descriptions stand against their labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from engine.metadata.judging import same_value
from engine.metadata.learning.training import Example
from engine.metadata.model import Metadata
from engine.metadata.offers import FIELDS


@dataclass(frozen=True, slots=True)
class Tally:
    right: int
    of: int


@dataclass(frozen=True, slots=True)
class Band:
    """The values that were given with a confidence in one range."""

    least: float
    confidence: float  # their mean
    tally: Tally


@dataclass(frozen=True, slots=True)
class Figures:
    documents: int
    fields: dict[str, Tally]
    trusted: Tally  # right in title, year and authors, as far as these are labelled
    calibration: tuple[Band, ...]


_BANDS = (0.97, 0.9, 0.7, 0)


def measure(results: Sequence[tuple[Example, Metadata]]) -> Figures:
    fields: dict[str, list[bool]] = {field: [] for field in FIELDS}
    bands: dict[float, list[tuple[float, bool]]] = {least: [] for least in _BANDS}
    trusted = []
    for example, found in results:
        judged = {field: same_value(field, example.expected, found) for field in _to_judge(example, found)}
        for field, right in judged.items():
            fields[field].append(right)
            if field in found.evidence:
                confidence = found.evidence[field].confidence or 0
                bands[next(least for least in _BANDS if confidence >= least)].append((confidence, right))
        if found.trusted:
            trusted.append(all(judged.get(field, True) for field in ("title", "year", "authors")))
    return Figures(
        len(results),
        {field: _tally(outcomes) for field, outcomes in fields.items() if outcomes},
        _tally(trusted),
        tuple(
            Band(least, round(fmean(each for each, _ in given), 3), _tally([right for _, right in given]))
            for least, given in bands.items()
            if given
        ),
    )


def _to_judge(example: Example, found: Metadata) -> list[str]:
    """Silence earns nothing, and a subtitle is judged with its title."""
    labelled = (field for field in FIELDS if field in example.labelled and field != "subtitle")
    return [field for field in labelled if getattr(example.expected, field) or getattr(found, field)]


def _tally(outcomes: Sequence[bool]) -> Tally:
    return Tally(sum(outcomes), len(outcomes))
