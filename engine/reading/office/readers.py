"""The reader of each office format."""

from collections.abc import Callable
from functools import partial

from engine.reading.document import Document
from engine.reading.office.doc import read_doc
from engine.reading.office.docx import read_docx
from engine.reading.office.opendocument import read_opendocument
from engine.reading.office.oxide import read_ppt_or_xls, read_xlsx
from engine.reading.office.pptx import read_pptx
from engine.reading.office.rtf import read_rtf

READERS: dict[str, Callable[..., Document]] = {
    "docx": read_docx,
    "doc": read_doc,
    "rtf": read_rtf,
    "pptx": read_pptx,
    "xlsx": read_xlsx,
    **{form: partial(read_ppt_or_xls, form=form) for form in ("ppt", "xls")},
    **{form: partial(read_opendocument, form=form) for form in ("odt", "odp", "ods")},
}
