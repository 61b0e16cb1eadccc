"""Cheap calls of PDFium, and those that several walks over a page's objects make."""

import ctypes
from collections.abc import Callable
from typing import Any

from pypdfium2 import raw


def unchecked(function: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """The function without ctypes' conversion of arguments, which is two thirds of the cost of a call.

    It must be given nothing but small integers and ctypes objects of the right types.
    """
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result))


object_of_page = unchecked(raw.FPDFPage_GetObject, raw.FPDF_PAGEOBJECT)
type_of_object = unchecked(raw.FPDFPageObj_GetType)
get_bounds = unchecked(raw.FPDFPageObj_GetBounds)
get_draw_mode = unchecked(raw.FPDFPath_GetDrawMode)
get_fill_colour = unchecked(raw.FPDFPageObj_GetFillColor)
count_segments = unchecked(raw.FPDFPath_CountSegments)
segment_of_path = unchecked(raw.FPDFPath_GetPathSegment, raw.FPDF_PATHSEGMENT)
type_of_segment = unchecked(raw.FPDFPathSegment_GetType)
get_point = unchecked(raw.FPDFPathSegment_GetPoint)
