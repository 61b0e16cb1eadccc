"""How alike two documents look, from 0 to 1."""

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment

from engine.metadata.similarity.looks import Look

_FEW_WORDS = 0.15  # in common, and no template could tell the two from other pages of the same shape
_FAR = 0.6  # the Manhattan distance between two blocks' corners, in pages, at which they are not alike at all


def likeness(one: Look, other: Look) -> float:
    """No measure is enough alone. Vocabulary did best in Flynn (2014), and weighs most."""
    vocabulary = by_vocabulary(one, other)
    if vocabulary < _FEW_WORDS:
        return 0
    if not (one.blocks and other.blocks):
        return 0 if one.blocks or other.blocks else vocabulary
    return 0.4 * vocabulary + 0.25 * by_blocks(one, other) + 0.25 * by_bins(one, other) + 0.1 * by_tree(one, other)


def by_vocabulary(one: Look, other: Look) -> float:
    return 2 * len(one.vocabulary & other.vocabulary) / max(len(one.vocabulary) + len(other.vocabulary), 1)


def by_blocks(one: Look, other: Look) -> float:
    """Blocks are paired in the best way, by the distance between their corners and by their overlap."""
    ones, others = np.array(one.blocks)[:, None], np.array(other.blocks)[None]
    nearness = np.clip(1 - np.abs(ones - others).sum(axis=2) / _FAR, 0, 1)
    sides = np.minimum(ones[..., 2:], others[..., 2:]) - np.maximum(ones[..., :2], others[..., :2])
    areas = sum((boxes[..., 2:] - boxes[..., :2]).prod(axis=2) for boxes in (ones, others))
    scores = (nearness + 2 * sides.clip(0).prod(axis=2) / np.maximum(areas, 1e-9)) / 2
    return float(2 * scores[linear_sum_assignment(scores, maximize=True)].sum() / sum(scores.shape))


def by_bins(one: Look, other: Look) -> float:
    """Bins that are white on both pages do not count, or all covers would be alike."""
    same = (one.text_bins & other.text_bins) | (one.graphic_bins & other.graphic_bins)
    inked = one.text_bins | other.text_bins | one.graphic_bins | other.graphic_bins
    return same.bit_count() / max(inked.bit_count(), 1)


def by_tree(one: Look, other: Look) -> float:
    return Levenshtein.normalized_similarity(one.tree, other.tree)
