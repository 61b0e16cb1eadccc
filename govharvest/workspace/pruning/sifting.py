"""Which captures of old crawls are spare, judged by the whole history of each address."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Row, select

from crawler.model import Ending, Role
from crawler.steering.traps import MOST_REDIRECTS
from govharvest.workspace import departures, differences
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.pruning.ages import Series
from govharvest.workspace.pruning.names import ROWS_AT_A_TIME
from govharvest.workspace.pruning.scratch import CaptureId, Scratch
from govharvest.workspace.schema import capture, harvest
from govharvest.workspace.twins import is_twin

_Capture = Row[*tuple[Any, ...]]
_COLUMNS = ("harvest_id", "key", "captured_at", "status", "archive", "sha256", "redirect_key")
_TIME = attrgetter("captured_at")


def sift(connection: Connection, agency_id: int, every_series: Sequence[Series], scratch: Scratch) -> None:
    old = {each for series in every_series for each in series.old}
    query = select(*capture.c[_COLUMNS]).where(capture.c.harvest_id.in_(harvests_of(connection, agency_id)))
    query = query.order_by(capture.c.key, capture.c.harvest_id).execution_options(yield_per=ROWS_AT_A_TIME)
    redirected: list[CaptureId] = []
    for _, group in groupby(connection.execute(query), attrgetter("key")):
        history = list(group)
        needed = {each.harvest_id for each in _needed(connection, history, every_series, scratch)}
        for each in (each for each in history if each.harvest_id in old):
            if each.harvest_id not in needed:
                scratch.add_spare(CaptureId(each.harvest_id, each.key), each.captured_at, each.archive, each.sha256)
            elif each.redirect_key:
                redirected += _onward(connection, Harvest(each.harvest_id, agency_id), each.redirect_key)
    scratch.keep(redirected)


def requisites(connection: Connection, agency_id: int) -> Iterator[CaptureId]:
    query = select(capture.c.harvest_id, capture.c.key).where(capture.c.role == Role.REQUISITE)
    query = query.where(capture.c.harvest_id.in_(harvests_of(connection, agency_id)))
    return (CaptureId(*row) for row in connection.execute(query))


def harvests_of(connection: Connection, agency_id: int) -> list[int]:
    return list(connection.execute(select(harvest.c.id).where(harvest.c.agency_id == agency_id)).scalars())


def _needed(
    connection: Connection, history: list[_Capture], every_series: Sequence[Series], scratch: Scratch
) -> Iterator[_Capture]:
    yield from (history[-1], max(history, key=_TIME))  # what `why` and the next crawl go by
    for sha256 in {each.sha256 for each in history if each.sha256}:
        if scratch.is_named(sha256):  # packages and timelines say when it was first and last seen
            sightings = [each for each in history if each.sha256 == sha256]
            yield from (min(sightings, key=_TIME), max(sightings, key=_TIME))
    for series in every_series:
        yield from _last_known(connection, [each for each in history if each.harvest_id in series.crawls], series)


def _last_known(connection: Connection, history: list[_Capture], series: Series) -> Iterator[_Capture]:
    """Where a crawl could not look, `changes` and conditional requests go back to the last file, or to its leaving."""
    had_files = [each for each in history if each.sha256 or is_twin(each.key, each.status, each.redirect_key)]
    for each in reversed(history if had_files else []):
        crawl = series.crawls[each.harvest_id]
        if each is had_files[-1] or (
            crawl.ending == Ending.COMPLETE and _has_left(connection, crawl.harvest, each.key)
        ):
            yield each
            return


def _has_left(connection: Connection, within: Harvest, key: str) -> bool:
    got = differences.got(connection, within, key)
    return got is not None and departures.has_left(connection, within, got)


def _onward(connection: Connection, within: Harvest, key: str) -> Iterator[CaptureId]:
    for _ in range(MOST_REDIRECTS + 1):
        yield CaptureId(within.id, key)
        if not ((got := differences.got(connection, within, key)) and got.redirect_key):
            return
        key = got.redirect_key
