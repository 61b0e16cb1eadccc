"""The formats of the report, each under its file name extension."""

from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from govharvest.reports.assessment.document import write_document
from govharvest.reports.assessment.workbook import write_assessment_workbook
from govharvest.reports.values import Json


class Format(NamedTuple):
    write: Callable[[Json, BinaryIO], None]
    media_type: str


FORMATS = {
    "html": Format(write_document, "text/html"),
    "xlsx": Format(write_assessment_workbook, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
