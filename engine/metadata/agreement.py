"""How far two offers for one field say the same."""

from rapidfuzz import fuzz

from engine.metadata.judging import person_key
from engine.metadata.offers import Offer
from engine.metadata.vocabulary import squeezed

_LONGEST = 400  # of an abstract, the start tells enough


def agreement(one: Offer, other: Offer) -> float:
    """1 for the same value, and less where one gives most of what the other does."""
    if one.value == other.value:
        return 1
    if isinstance(one.value, str) and isinstance(other.value, str):
        return max(text_agreement(a, b) for a in {one.value, one.whole} for b in {other.value, other.whole})
    if isinstance(one.value, tuple) and isinstance(other.value, tuple):
        key = person_key if one.field == "authors" else squeezed
        ones, others = set(map(key, one.value)), set(map(key, other.value))
        return len(ones & others) / len(ones | others)
    return 0


def text_agreement(text: str, other: str) -> float:
    one, two = sorted((squeezed(text[:_LONGEST]), squeezed(other[:_LONGEST])), key=len)
    if not one:
        return 0
    if fuzz.ratio(one, two) >= 93:
        return 1
    if len(one) >= 10 and fuzz.partial_ratio(one, two, score_cutoff=92):
        return 0.1 + 0.7 * len(one) / len(two)
    return 0
