"""Which lines of a labelled document hold its title, and which its authors."""

from collections.abc import Sequence
from itertools import groupby

from rapidfuzz import fuzz

from engine.metadata.judging import person_key
from engine.metadata.layout import Spot
from engine.metadata.model import Metadata
from engine.metadata.vocabulary import squeezed, words


def title_lines(spots: Sequence[Spot], expected: Metadata) -> list[bool]:
    """Runs of lines that are pieces of the title, and together give most of it."""
    main = squeezed(expected.title or "")
    whole = main + squeezed(expected.subtitle or "")

    def is_a_piece(spot: Spot) -> bool:
        plain = squeezed(spot.text)
        return len(plain) <= 1.2 * len(whole) + 8 and fuzz.partial_ratio(plain, whole) >= 85

    labels = []
    for (piece, _), group in groupby(spots, lambda spot: (is_a_piece(spot), spot.page.number)):
        texts = [squeezed(spot.text) for spot in group]
        covers = len("".join(texts)) >= 0.8 * len(main) and fuzz.partial_ratio(main, "".join(texts)) >= 85
        labels += [piece and covers] * len(texts)
    return labels


def author_lines(spots: Sequence[Spot], expected: Metadata) -> list[bool]:
    families = {person_key(name)[0] for name in expected.authors}
    return [
        not spot.in_prose and not families.isdisjoint(word.rstrip("0123456789") for word in words(spot.text))
        for spot in spots
    ]
