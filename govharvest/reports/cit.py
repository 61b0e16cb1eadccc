"""The .cit text of Flynn (2014), in which the Defense Technical Information Center took in descriptions."""

import re
from collections.abc import Iterator

from catalog_match.fitting import clean
from engine.metadata.model import Metadata
from engine.metadata.names import inverted

_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_OTHER_FIELDS = {
    "03": "descriptor_classification",
    "09": "descriptive_note",
    "16": "project_number",
    "17": "task_number",
    "18": "monitor_acronym",
    "19": "monitor_series",
    "20": "report_classification",
    "21": "supplementary_notes",
    "25b": "work_unit_number",
    "25d": "program_element_number",
    "28": "abstract_classification",
    "33": "abstract_limitation",
    "34": "report_type",
}
_CLOSING = "Field-25c,"


def cit_lines(metadata: Metadata) -> Iterator[str]:
    """A field's further values follow it, one a line."""
    for code, given in sorted(_fields(metadata).items()):
        if values := list(filter(None, map(clean, given))):
            yield f"Field-{code}, {values[0]}"
            yield from filter(None, map(_harmless, values[1:]))
    yield _CLOSING


def _fields(metadata: Metadata) -> dict[str, tuple[str | None, ...]]:
    return {
        **{code: (metadata.other.get(name),) for code, name in _OTHER_FIELDS.items()},
        "06": (": ".join(filter(None, (metadata.title, metadata.subtitle))),),
        "10": tuple(map(inverted, metadata.authors)),
        "11": (_date(metadata),),
        "12": (metadata.other.get("pagination") or str(metadata.page_count or ""),),
        "14": metadata.report_numbers,
        "15": metadata.contract_numbers,
        "22": (metadata.distribution,),
        "25": metadata.keywords,
        "27": (metadata.abstract,),
    }


def _date(metadata: Metadata) -> str:
    """As "15 MAR 2004", "MAR 2004" or "2004"."""
    year, month, day, *_ = [*(metadata.issued or str(metadata.year or "")).split("-"), "", ""]
    return f"{day} {_MONTHS[int(month) - 1] if month else ''} {year}"


def _harmless(value: str) -> str:
    """Alone on its line, a value must look like neither a field nor the start of another record."""
    return re.sub(r"(?i)^(field)\W+", r"\1 ", value.lstrip("= "))
