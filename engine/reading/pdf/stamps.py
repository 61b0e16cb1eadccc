"""What a PDF page's Stamp and Watermark annotations say."""

import re
from collections.abc import Iterator
from functools import partial

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.reading.pdf.calls import unchecked
from engine.reading.pdf.fields import UNSEEN, string_from

_MOST_LOOKED_AT = 1000
_KINDS = (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK)
# The names in the PDF standard, and Acrobat's, which begin with "SB". Other stamps are signatures and pasted pictures.
_NAME = re.compile(
    "(?:SB)?((?:Not)?Approved|AsIs|Completed|Confidential|Departmental|Draft|Experimental|Expired|Final|ForComment"
    "|(?:Not)?ForPublicRelease|InformationOnly|PreliminaryResults|Rejected|Sold|TopSecret|Void)"
)
_SHOWN = re.compile(r"\(([ -'*-\[\]-~]{1,200})\)\s*Tj")

_annotation = unchecked(raw.FPDFPage_GetAnnot, raw.FPDF_ANNOTATION)
_kind = unchecked(raw.FPDFAnnot_GetSubtype)
_close = unchecked(raw.FPDFPage_CloseAnnot, None)


def read_stamps(page: pdfium.PdfPage) -> Iterator[str]:
    """An empty text stands for a Watermark annotation whose words can only be seen."""
    for index in range(min(raw.FPDFPage_GetAnnotCount(page), _MOST_LOOKED_AT)):
        annotation = _annotation(page.raw, index)
        shown = (kind := _kind(annotation)) in _KINDS and not raw.FPDFAnnot_GetFlags(annotation) & UNSEEN
        text = _text(annotation, kind) if shown else None
        _close(annotation)
        if text is not None:
            yield text


def _text(annotation: object, kind: int) -> str | None:
    if named := _NAME.fullmatch(string_from(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Name"))):
        return re.sub("(?<=[a-z])(?=[A-Z])", " ", named[1]).upper()
    if kind == raw.FPDF_ANNOT_STAMP:
        return None
    appearance = partial(raw.FPDFAnnot_GetAP, annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL)
    contents = string_from(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    return contents or " ".join(_SHOWN.findall(string_from(appearance)))
