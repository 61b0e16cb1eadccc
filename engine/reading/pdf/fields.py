"""What was typed into a PDF's form fields. A filled report documentation page often has its values nowhere else."""

import ctypes
import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.reading.cleaning import clean
from engine.reading.document import Box
from engine.reading.pdf.characters import Frame, Style
from engine.reading.pdf.runs import Run

_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TYPE_SIZE = re.compile(r"(\d{1,3}(?:\.\d{0,9})?)\s+Tf")
_LONGEST_VALUE = 10_000
_USUAL_SIZE = 10.0
_PITCH = 0.45  # of a letter, in font sizes: on the narrow side, so that a line wraps no sooner than it does in print
_LEADING = 1.15


@dataclass(frozen=True, slots=True)
class Field:
    value: str
    rectangle: Box  # in the page's own coordinates
    size: float


def read_fields(page: pdfium.PdfPage) -> tuple[int, list[Field]]:
    """How many fields there are to fill in, and those that hold text."""
    count, filled = 0, []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        widget = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(widget) == raw.FPDF_ANNOT_WIDGET:
            count += 1
            if (value := _value(page.pdf, widget)).strip() and not raw.FPDFAnnot_GetFlags(widget) & UNSEEN:
                filled.append(_field(widget, value))
        raw.FPDFPage_CloseAnnot(widget)
    return count, filled


def _value(pdf: pdfium.PdfDocument, widget: object) -> str:
    if raw.FPDFAnnot_HasKey(widget, b"V"):
        is_text = raw.FPDFAnnot_GetValueType(widget, b"V") != raw.FPDF_OBJECT_NAME  # a name is the state of a button
        return string_from(partial(raw.FPDFAnnot_GetStringValue, widget, b"V")) if is_text else ""
    if raw.FPDFAnnot_HasKey(widget, b"T") or not raw.FPDFAnnot_HasKey(widget, b"Parent"):
        return ""
    if pdf.get_formtype() != raw.FORMTYPE_ACRO_FORM:
        return ""
    pdf.init_forms()  # the value is its parent's, which only the form filler can reach
    if raw.FPDFAnnot_GetFormFieldType(pdf.formenv, widget) not in _TYPED:
        return ""
    return string_from(partial(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, widget))


def string_from(fetch: Callable[..., int]) -> str:
    length = fetch(None, 0)
    if length <= 2:
        return ""
    buffer = (ctypes.c_ushort * (length // 2))()
    fetch(buffer, length)
    return bytes(buffer)[:-2].decode("utf-16-le", errors="replace")[:_LONGEST_VALUE]


def _field(widget: object, value: str) -> Field:
    corners = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(widget, corners)
    (left, right), (bottom, top) = sorted((corners.left, corners.right)), sorted((corners.bottom, corners.top))
    stated = _TYPE_SIZE.search(string_from(partial(raw.FPDFAnnot_GetStringValue, widget, b"DA")))
    return Field(value, (left, top, right, bottom), (float(stated[1]) if stated else 0) or _USUAL_SIZE)


def runs_of_fields(fields: list[Field], frame: Frame, printed: list[Run]) -> Iterator[Run]:
    for field in fields:
        box = frame.box(*field.rectangle)
        if frame.shows(box) and box[2] - box[0] > 2 and box[3] - box[1] > 2 and not _is_printed(field, box, printed):
            yield from _set(field, box)


def _is_printed(field: Field, box: Box, printed: list[Run]) -> bool:
    """Flattening a form prints its values on the page, and some programs leave the fields there too."""
    inside = (run for run in printed if box[1] < (run.box[1] + run.box[3]) / 2 < box[3] and box[0] < run.box[2])
    return clean(field.value)[:30] in " ".join(run.text for run in inside if run.box[0] < box[2])


def _set(field: Field, box: Box) -> Iterator[Run]:
    """Wrapped, and made smaller until it fits, since a field scrolls where a page cannot."""
    left, top, right, bottom = box
    paragraphs = [text for paragraph in field.value.splitlines() if (text := clean(paragraph))]
    size = min(field.size, (bottom - top) / _LEADING)
    while True:
        room = max(int((right - left) / (_PITCH * size)), 1)
        wrap = textwrap.TextWrapper(room, break_long_words=False, break_on_hyphens=False).wrap
        lines = [line for paragraph in paragraphs for line in wrap(paragraph)]
        if len(lines) * _LEADING * size <= bottom - top + 0.01:
            break
        size *= 0.9
    style = Style(round(size, 1), False, False, 0)
    for place, text in enumerate(lines):
        pitch, head = min(_PITCH * size, (right - left) / len(text)), top + place * _LEADING * size
        words = tuple(
            Run(word[0], (left + word.start() * pitch, head, left + word.end() * pitch, head + size), style.size, style)
            for word in re.finditer(r"\S+", text)
        )
        yield Run(text, (left, head, left + len(text) * pitch, head + size), style.size, style, words=words)
