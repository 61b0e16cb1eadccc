"""The cells that a person may change, and the marks by which a row remembers what they held."""

import unicodedata
import zlib
from collections.abc import Mapping

from govharvest.pipeline.reviewing.standing import Standing
from govharvest.pipeline.reviewing.typed import as_typed, one_line
from govharvest.workspace.corrections import LABELS, fields_of
from govharvest.workspace.reviews import UNREVIEWED

TO_FILL_IN = ("decision", "reason", "record_as", "note")
EDITABLE = (*TO_FILL_IN, *LABELS)
READ_ONLY = ("verdict", "nearest_record", "address")
COLUMNS = tuple(dict.fromkeys(("id", *TO_FILL_IN, "title", *READ_ONLY, *LABELS, "version", "check")))
FORMULA_SIGNS = ("=", "+", "-", "@")

Cells = Mapping[str, str]


def cells_of(now: Standing) -> dict[str, str]:
    decision = now.decision
    values = {
        "decision": None if now.state == UNREVIEWED else now.state,
        "reason": decision and decision.reason,
        "record_as": decision and decision.record_as,
        "note": decision and decision.note,
    }
    return {name: tidy(as_typed(value)) for name, value in (values | fields_of(now.publication.metadata)).items()}


def tidy(cell: str) -> str:
    """One line, without the apostrophe that keeps a spreadsheet from running it."""
    text = " ".join(cell.split())
    text = unicodedata.normalize("NFC", text if text.isprintable() and "\xad" not in text else one_line(text))
    bare = text.lstrip("'")
    return bare if bare.startswith(FORMULA_SIGNS) else text


def mark_of(text: str) -> str:
    return text and f"{zlib.crc32(text.encode()) >> 4:07x}"


def check_of(publication_id: str, version: str, cells: Cells) -> str:
    """It outlasts what a run may overwrite. The letter in front keeps it from being taken for a number."""
    return "k" + ".".join(map(mark_of, (publication_id + version, *(cells[name] for name in EDITABLE))))


def marks_in(check: str, publication_id: str, version: str) -> dict[str, str] | None:
    """By column. None unless it is the whole check of this very row."""
    own, *marks = check.lower().split(".")
    if own != "k" + mark_of(publication_id + version) or len(marks) != len(EDITABLE):
        return None
    return dict(zip(EDITABLE, marks, strict=True))
