"""A small digest of a text, from which its likeness to another can be estimated."""

import heapq
import zlib
from collections.abc import Iterator

from engine.reading.document import Document
from grouping.traits import folded

# Sketches are stored with publications, so those of earlier versions must stay comparable with new ones.
_HASHES = 64
_WORDS_A_SHINGLE = 3
_BINS = "0123456789abcdef"


def sketch_of(document: Document) -> str:
    """The smallest hashes of its runs of words (a bottom-k MinHash), in hexadecimal."""
    words = folded(document.text).split()
    shingles = {" ".join(words[start : start + _WORDS_A_SHINGLE]) for start in range(len(words))}
    return "".join(
        f"{value:08x}" for value in heapq.nsmallest(_HASHES, {zlib.crc32(each.encode()) for each in shingles})
    )


def resemblance(one: str, other: str) -> float:
    """About the share of their runs of words that two texts have in common."""
    ours, theirs = ({sketch[start : start + 8] for start in range(0, len(sketch), 8)} for sketch in (one, other))
    sample = sorted(ours | theirs)[:_HASHES]
    return sum(each in ours and each in theirs for each in sample) / len(sample) if sample else 0.0


def is_full(sketch: str) -> bool:
    """Whether the text was long enough for its resemblance to another to mean something."""
    return len(sketch) == 8 * _HASHES


def bands(sketch: str) -> Iterator[str]:
    """Keys of which two texts that are half alike share at least one, nine times in ten.

    The least hash that ends in a given digit is a MinHash of its own, and two of those make a band.
    """
    least = {sketch[start + 7]: sketch[start : start + 8] for start in range(len(sketch) - 8, -1, -8)}
    pairs = zip(_BINS[::2], _BINS[1::2], strict=True)
    return (least[one] + least[other] for one, other in pairs if one in least and other in least)
