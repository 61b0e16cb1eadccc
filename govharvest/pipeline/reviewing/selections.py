"""What belongs in a field, of the text that a person has selected on a page."""

import re

from engine.metadata.names import split_names
from engine.metadata.validation import load_reference
from engine.metadata.values.casing import recase_name, recase_title
from engine.metadata.values.dates import read_date
from govharvest.pipeline.reviewing.typed import as_typed, one_line

_NAMES = ("publisher", "place", "series")


def for_field(name: str, selected: str) -> str:
    """As it would be typed. What cannot be made out stays as it was selected."""
    text = re.sub(r"(?<=[a-z])- (?=[a-z])(?!and |or )", "-", one_line(selected)).strip(" ,;:")
    if name == "authors":
        return as_typed([each.title() if each.isupper() else each for each in split_names(text)]) or text
    if name == "year":
        return str(date.year) if (date := read_date(text)) else text
    if name in ("title", "subtitle"):
        return recase_title(text, load_reference())
    return recase_name(text, load_reference()) if name in _NAMES and " " in text else text
