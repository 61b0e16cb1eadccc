"""The similarity of two documents, after McFadden, Kooper, Lee and Bajcsy (2010). See docs/comparing.md."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from grouping.similarity.palettes import Palette
from grouping.similarity.profiles import Profile

_PLACES = 4


@dataclass(frozen=True, slots=True)
class Part:
    score: float | None  # from 0 to 1; None where neither document has anything of the kind
    weight: float  # its share of the area that their contents cover


@dataclass(frozen=True, slots=True)
class Similarity:
    total: float  # from 0 to 1
    words: Part
    images: Part
    graphics: Part


class Corpus:
    """The documents under comparison. What few of them have counts for more."""

    def __init__(self, profiles: Iterable[Profile]) -> None:
        self._words, self._colours, self._shapes = _Rarity(), _Rarity(), _Rarity()
        for profile in profiles:
            self._words.add(_terms(profile))
            self._colours.add({name for palette in profile.palettes for name in palette.colours})
            self._shapes.add(profile.shapes)

    def similarity(self, one: Profile, other: Profile) -> Similarity:
        """It is the same either way round. The two need not be among the corpus."""
        scores = (
            self._words.cosine(_terms(one), _terms(other)),
            self._of_images(one.palettes, other.palettes),
            self._shapes.cosine(one.shapes, other.shapes),
        )
        sums = [ours + theirs for ours, theirs in zip(_shares(one), _shares(other), strict=True)]
        weights = [each / (sum(sums) or 1) for each in sums]
        total = sum(weight * (score or 0) for score, weight in zip(scores, weights, strict=True))
        parts = (
            Part(None if score is None else _rounded(score), round(weight, _PLACES))
            for score, weight in zip(scores, weights, strict=True)
        )
        is_copy = one.measures.digest == other.measures.digest  # which tells even if nothing could be read
        return Similarity(1.0 if is_copy else _rounded(total), *parts)

    def _of_images(self, ours: Sequence[Palette], theirs: Sequence[Palette]) -> float | None:
        """Each cluster scores as its best match in the other document, and counts by its area."""
        if not (ours and theirs):
            return 0.0 if ours or theirs else None
        names = sorted({name for palette in (*ours, *theirs) for name in palette.colours})
        cosines = self._directions(ours, names) @ self._directions(theirs, names).T
        forth = np.average(cosines.max(axis=1), weights=[palette.area for palette in ours])
        back = np.average(cosines.max(axis=0), weights=[palette.area for palette in theirs])
        return float(forth + back) / 2

    def _directions(self, palettes: Sequence[Palette], names: list[str]) -> np.ndarray:
        shares = np.array([[palette.colours.get(name, 0.0) for name in names] for palette in palettes])
        weighted = shares * [self._colours.weight(name) for name in names]
        return np.asarray(weighted / np.linalg.norm(weighted, axis=1, keepdims=True))


class _Rarity:
    """In how many documents each word, colour or shape occurs."""

    def __init__(self) -> None:
        self._documents, self._having = 0, Counter[str]()

    def add(self, terms: Iterable[str]) -> None:
        self._documents += 1
        self._having.update(iter(terms))

    def weight(self, term: str) -> float:
        """Without the 1, what all documents share would count for nothing, and two copies would score 0."""
        return 1 + math.log((self._documents or 1) / (self._having[term] or 1))

    def cosine(self, one: Mapping[str, int], other: Mapping[str, int]) -> float | None:
        if not (one and other):
            return 0.0 if one or other else None
        ours, theirs = ({term: count * self.weight(term) for term, count in each.items()} for each in (one, other))
        product = math.fsum(ours[term] * theirs[term] for term in ours.keys() & theirs.keys())
        return product / (math.hypot(*ours.values()) * math.hypot(*theirs.values()))


def _rounded(score: float) -> float:
    """A few changed words in a long book must not round to 1."""
    return 1.0 if math.isclose(score, 1, rel_tol=1e-12) else min(round(score, _PLACES), 1 - 10**-_PLACES)


def _terms(profile: Profile) -> dict[str, int]:
    return profile.words | profile.integers | profile.decimals


def _shares(profile: Profile) -> list[float]:
    areas = profile.areas.words, profile.areas.images, profile.areas.graphics
    return [area / (sum(areas) or 1) for area in areas]
