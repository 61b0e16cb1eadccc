"""A PDF page's links to the web, and the words under them."""

import ctypes
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.reading.document import Box
from engine.reading.pdf.calls import unchecked

_MOST_LOOKED_AT, _MOST_LINKS = 1000, 150  # on one page: finding a link's words is a pass over all its text
_LONGEST_TARGET, _LONGEST_TEXT = 2000, 300

_next_link = unchecked(raw.FPDFLink_Enumerate)
_action = unchecked(raw.FPDFLink_GetAction, raw.FPDF_ACTION)
_target = unchecked(raw.FPDFAction_GetURIPath, ctypes.c_ulong)


class _Link(NamedTuple):
    target: str
    rectangle: Box  # in the page's own coordinates


def read_links(page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> list[tuple[str, str]]:
    """Texts and targets. A link that runs over two lines is two annotations."""
    return [
        (" ".join(dict.fromkeys(_words(layer, link.rectangle) for link in parts)), target)
        for target, parts in groupby(_links(page), lambda link: link.target)
    ]


def link_targets(page: pdfium.PdfPage) -> list[str]:
    return [link.target for link in _links(page)]


def _links(page: pdfium.PdfPage) -> Iterator[_Link]:
    place, link, corners = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    buffer, room = ctypes.create_string_buffer(_LONGEST_TARGET), ctypes.c_ulong(_LONGEST_TARGET)
    arguments, found = (page.raw, ctypes.byref(place), ctypes.byref(link)), 0
    while place.value < _MOST_LOOKED_AT and found < _MOST_LINKS and _next_link(*arguments):
        # The length is 0 for any other kind of action.
        if (action := _action(link)) and 1 < _target(page.pdf.raw, action, buffer, room) <= _LONGEST_TARGET:
            raw.FPDFLink_GetAnnotRect(link, corners)
            (left, right), (bottom, top) = sorted((corners.left, corners.right)), sorted((corners.bottom, corners.top))
            found += 1
            yield _Link(buffer.value.decode(errors="replace"), (left, top, right, bottom))


def _words(layer: pdfium.PdfTextPage, rectangle: Box) -> str:
    left, top, right, bottom = rectangle
    buffer = (ctypes.c_ushort * _LONGEST_TEXT)()
    # A letter counts if it is only touched, and the rectangle often touches its neighbours.
    count = raw.FPDFText_GetBoundedText(layer, left + 2, top - 3, right - 2, bottom + 1.5, buffer, _LONGEST_TEXT)
    return bytes(buffer)[: 2 * max(count, 0)].decode("utf-16-le", errors="replace").replace("\0", "")
