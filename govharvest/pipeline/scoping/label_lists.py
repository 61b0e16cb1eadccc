"""A list of documents with the scope that each should have: JSON Lines, or CSV."""

from dataclasses import dataclass
from pathlib import Path

from engine.metadata.vocabulary import folded
from engine.reading.cleaning import clean
from govharvest.errors import BadInput
from govharvest.pipeline.inputs import Input, read_rows, row_input, source_of
from govharvest.workspace.labels import Label

_YES, _NO = ("yes", "y", "true", "1", "x", "si"), ("no", "n", "false", "0")
_SCOPES = {
    **dict.fromkeys(("in", "in scope", "accept", "accepted", "publication", *_YES[:4]), "in"),
    **dict.fromkeys(("out", "out of scope", "not in scope", "reject", "rejected", *_NO), "out"),
    **dict.fromkeys(("part", "part of a publication"), "part"),
    **dict.fromkeys(("special", "special handling"), "special"),
}
_SCOPE_COLUMNS = ("scope", "label", "decision", "in_scope")


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    input: Input  # it has a path, an address or both
    label: Label


@dataclass(frozen=True, slots=True)
class LabelList:
    rows: list[Row]
    blank: int  # rows with no scope yet
    audits: frozenset[str]  # the numbers that an audit's sheet bears


def read_labels(path: Path, origin: str, made_by: str) -> LabelList:
    """One faulty row refuses the whole list, so that it can be mended and given again."""
    rows, given = [], read_rows(path, ("file", "url"))
    if not any(isinstance(row, dict) and row.keys() & set(_SCOPE_COLUMNS) for _, row in given):
        raise BadInput(f'The list {path} has no column "scope", which holds in, part, out or special.')
    for place, row in given:
        try:
            if label := _label(row, origin, made_by):
                rows.append(Row(place, _input(row, place, path.parent), label))
        except ValueError as error:
            raise BadInput(f"{place.capitalize()} of the list {path} {error}.") from error
    audits = (_text(row.get("audit")) for _, row in given if isinstance(row, dict))
    return LabelList(rows, len(given) - len(rows), frozenset(filter(None, audits)))


def _input(row: object, place: str, folder: Path) -> Input:
    wanted = {key: row.get(key) for key in ("file", "url", "agency")} if isinstance(row, dict) else {}
    given = row_input(wanted, place, folder)
    if not (given.path or given.url):
        raise ValueError("names neither a file nor an address")
    return given


def _label(row: object, origin: str, made_by: str) -> Label | None:
    if not isinstance(row, dict):
        raise ValueError(row if isinstance(row, str) else "is not a JSON object")
    if (scope := next(filter(None, (_text(row.get(column)) for column in _SCOPE_COLUMNS)), None)) is None:
        return None
    if folded(scope) not in _SCOPES:
        raise ValueError(f'has the scope "{scope[:60]}"; write in, part, out or special')
    borderline = folded(_text(row.get("borderline")) or "no")
    if borderline not in (*_YES, *_NO):
        raise ValueError(f'has "{borderline[:60]}" under borderline; write yes or no')
    return Label(
        _SCOPES[folded(scope)],
        origin,
        _text(row.get("by")) or _text(row.get("labelled_by")) or made_by,
        kind=_text(row.get("kind")),
        note=_text(row.get("note")) or _text(row.get("reason")),
        borderline=borderline in _YES,
        source=_text(source_of(row)),
    )


def _text(value: object) -> str | None:
    return None if value is None else clean(str(value)).strip() or None
