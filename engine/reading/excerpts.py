"""The short lists that a Document keeps beside its pages, within their limits: links, emphasis and watermarks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from engine.reading.cleaning import clean
from engine.reading.document import Anchor

MOST_LINKS_SEEN = 10_000
_MOST_ANCHORS, _MOST_PASSAGES, _MOST_WATERMARKS = 300, 200, 10
_LONGEST_TEXT, _LONGEST_TARGET = 200, 500
_LEADS_NOWHERE = re.compile(r"#|(?:mailto|javascript|tel|data):|$", re.IGNORECASE)
_TO_A_DOCUMENT = re.compile(r"\.(?:pdf|docx?|rtf|odt|epub|pptx?|xlsx?)(?:$|[?#&/])", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def shortened(text: str) -> str:
    return clean(text)[:_LONGEST_TEXT].rstrip()


def anchors_of(links: Iterable[tuple[str, str]]) -> tuple[Anchor, ...]:
    """From texts and targets. Where there are too many, those to documents are the last to go."""
    every = (
        Anchor(shortened(text), _UNPRINTABLE.sub("", target).strip()[:_LONGEST_TARGET])
        for text, target in islice(links, MOST_LINKS_SEEN)
    )
    found = [anchor for anchor in dict.fromkeys(every) if not _LEADS_NOWHERE.match(anchor.target)]
    kept = set(sorted(found, key=lambda anchor: not _TO_A_DOCUMENT.search(anchor.target))[:_MOST_ANCHORS])
    return tuple(anchor for anchor in found if anchor in kept)


def stressed(pieces: Sequence[tuple[str, bool]]) -> Iterator[str]:
    """The passages of a line whose pieces each stand out or do not. A space between two does not part them."""
    flagged, last = [], False
    for text, stands_out in pieces:
        last = stands_out if text.strip() else last
        flagged.append((text, last))
    for stands_out, group in groupby(flagged, lambda piece: piece[1]):
        if stands_out:
            yield "".join(text for text, _ in group)


def emphasis_of(passages: Iterable[str]) -> tuple[str, ...]:
    return _distinct(passages, _MOST_PASSAGES)


def watermarks_of(phrases: Iterable[str]) -> tuple[str, ...]:
    return _distinct(phrases, _MOST_WATERMARKS)


def _distinct(texts: Iterable[str], most: int) -> tuple[str, ...]:
    found: dict[str, None] = {}
    for text in map(shortened, texts):
        if any(map(str.isalnum, text)):
            found[text] = None
        if len(found) == most:
            break
    return tuple(found)
