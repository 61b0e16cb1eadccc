"""Figures and tables that must be there although no caption can be read: it is in a picture, or OCR garbled it."""

import re

from engine.entities.body import Body
from engine.entities.captions import Kind, find_captions
from engine.entities.captions.labels import key_of
from engine.entities.captions.sheet import is_scan
from engine.entities.mentions import numbers_named
from engine.entities.sentences import split_sentences

_HIGHEST = 99
_LONGEST_GAP = 3


def lost_numbers(body: Body, kind: Kind) -> tuple[str, ...]:
    """Plain numbers that the text names, and that fill a gap between captions or, in a scan, go on from the last."""
    keys = (key_of(caption.number) for caption in find_captions(body) if caption.kind == kind)
    found = {int(key) for key in keys if key.isdigit()}
    is_scanned = 2 * sum(map(is_scan, body.pages)) > len(body.pages)
    if not is_scanned and (len(found) == max(found, default=0) or body.document.format != "pdf"):
        return ()
    texts = (re.sub(r"\s+", " ", page.text) for page in body.pages)
    named = {number for text in texts for each in split_sentences(text) for number in numbers_named(each, kind)}
    lost: list[int] = []
    for number in range(1, _HIGHEST + 1):
        if number not in found and str(number) in named:
            follows = number == 1 or number - 1 in found or number - 1 in lost
            if follows and (is_scanned or any(number + step + 1 in found for step in range(_LONGEST_GAP))):
                lost.append(number)
    return tuple(map(str, lost))
