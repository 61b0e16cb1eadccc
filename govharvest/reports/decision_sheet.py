"""The queue as a sheet to fill in, and what came of taking one back."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO

from govharvest.pipeline.reviewing.sheets.cells import COLUMNS, cells_of, check_of
from govharvest.pipeline.reviewing.sheets.importing import Change, Fault, Findings
from govharvest.pipeline.reviewing.standing import Standing, standings_of
from govharvest.reports.queue.searching import Query, open_queue
from govharvest.reports.sheets import write_sheet
from govharvest.reports.values import Json
from govharvest.workspace.folder import Workspace

_AT_A_TIME = 250
_MOST_NAMED = 5


def ids_in(workspace: Workspace, query: Query) -> list[str]:
    with open_queue(workspace, query) as queue:
        return [line["id"] for line in queue.every_line()]


def sheet_of(workspace: Workspace, ids: Sequence[str]) -> Iterator[bytes]:
    """In pieces, with no transaction open between them."""
    yield (header := _csv(()))
    for start in range(0, len(ids), _AT_A_TIME):
        some = ids[start : start + _AT_A_TIME]
        with workspace.database.reading() as connection:
            found = {each.stored.id: each for each in standings_of(connection, some)}
        yield _csv(_row(found[each]) for each in some).removeprefix(header)


def _csv(rows: Iterable[Json]) -> bytes:
    write_sheet(COLUMNS, rows, out := BytesIO())
    return out.getvalue()


def _row(now: Standing) -> Json:
    cells, version, verdict = cells_of(now), now.version, now.stored.verdict
    return cells | {
        "id": now.stored.id,
        "verdict": verdict.verdict,
        "nearest_record": next((f"{each.title} ({each.record})" for each in verdict.evidence), None),
        "address": now.stored.head.url,
        "version": version,
        "check": check_of(now.stored.id, version, cells),
    }


def changed(change: Change, *, recorded: bool) -> Json:
    return {"line": change.line, "id": change.id, "title": change.title, "cells": change.cells, "recorded": recorded}


def faulty(fault: Fault) -> Json:
    return {"line": fault.line, "id": fault.id or None, "error": fault.sentence, "conflict": fault.is_conflict}


def remarks_on(found: Findings) -> Iterator[str]:
    """What was passed over, in case it was meant."""
    if others := found.sheet.other_columns:
        yield f"These columns are not read: {_first_of(others)}."
    if found.mangled:
        places = _first_of([f"{column} on line {line}" for line, column in found.mangled])
        yield f"These cells differ only as a spreadsheet changes them, and count as untouched: {places}."
    accented = [each.line for each in found.changes.values() if not "".join(each.cells.values()).isascii()]
    if accented and not found.sheet.is_unicode:
        lines = _first_of([f"line {each}" for each in accented])
        yield f'The sheet does not say its encoding, so check the accents of {lines}; "CSV UTF-8" is safe.'
    if found.standing:
        yield f"Changed rows that were recorded already: {found.standing:,}."


def _first_of(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
