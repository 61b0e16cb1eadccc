"""A list of files with the metadata that each should give: JSON Lines, or CSV."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA

from engine.metadata.model import Metadata
from engine.metadata.offers import FIELDS, LIST_FIELDS
from engine.reading.cleaning import clean
from engine.reading.document import Document
from govharvest.errors import BadInput
from govharvest.pipeline.batch import Bench
from govharvest.pipeline.examining import LocalFile, Tools
from govharvest.pipeline.inputs import Input, read_rows, read_year, row_input, several, source_of
from govharvest.pipeline.templating.heads import Head, read_either

_NOTHING = re.compile(r"none|-+", re.IGNORECASE)
NO_TEMPLATE = "none"


@dataclass(frozen=True, slots=True)
class Labelled:
    input: Input  # it has a path, unless there is a `head`
    expected: Metadata
    keys: frozenset[str]  # the fields that were labelled, if only as absent
    template: str | None = None  # the id of the template that should win it, or NO_TEMPLATE
    source: str | None = None  # documents from one source are alike, so a test keeps them together
    head: Head | None = None  # of an accepted publication


@dataclass(frozen=True, slots=True)
class Case:
    position: int
    file: LocalFile | Head
    labelled: Labelled


def cases_of(bench: Bench[Tools], labelled: Sequence[Labelled]) -> list[Case]:
    files = {file.position: file for file in bench.files([each.input for each in labelled])}
    return [Case(at, each.head or files[at], each) for at, each in enumerate(labelled)]


def read_case(tools: Tools, case: Case) -> Document:
    return read_either(tools, case.file)


def read_labelled(path: Path) -> list[Labelled]:
    """An empty cell is not labelled; null, an empty list and "none" say that the document has no such value."""
    labelled = []
    for place, row in read_rows(path):
        try:
            labelled.append(_labelled(row, place, path.parent))
        except ValueError as error:
            raise BadInput(f"{place.capitalize()} of the list {path} {error}.") from error
    return labelled


def _labelled(row: object, place: str, folder: Path) -> Labelled:
    if not isinstance(row, dict):
        raise ValueError(row if isinstance(row, str) else "is not a JSON object")
    given = row_input(row, place, folder)
    if given.path is None:
        raise ValueError("names no file")
    for key in row.keys() - FIELDS:
        if meant := [field for field in FIELDS if field not in row and OSA.distance(key, field) == 1]:
            raise ValueError(f'has the unknown key "{key}"; the nearest is "{meant[0]}"')
    labels = {key: value for key, value in row.items() if str(value).strip()}
    if "abstract_start" in labels:
        labels.setdefault("abstract", labels["abstract_start"])
    values: dict[str, Any] = {field: _value(field, labels[field]) for field in FIELDS if field in labels}
    template = _text(labels["template"]) or NO_TEMPLATE if "template" in labels else None
    return Labelled(given, Metadata(**values), frozenset(values), template, _text(source_of(labels)))


def _value(field: str, label: object) -> object:
    if field in LIST_FIELDS:
        return several(label) if _text(label) else ()
    return read_year(_text(label)) if field == "year" else _text(label)


def _text(label: object) -> str | None:
    text = "" if label is None else clean(str(label)).strip()
    return text if text and not _NOTHING.fullmatch(text) else None
