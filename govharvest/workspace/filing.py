"""Bringing each address's file up to date with its capture. A capture is history; a file is the present."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from crawler.model import Capture, Role
from crawler.obstacles import FOR_THE_TIME_BEING, GONE, Obstacle, obstacle_of
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.schema import file, link
from govharvest.workspace.upserts import insert_rows

# Archived like any response, but none of the agency's files. Probes for soft 404s come in with our own archives.
_OURS = re.compile(r"\w+://[^/]+(?:/robots\.txt|(?:/[^/?]*)*/no-such-page-[0-9a-f]{12})")
_UNASSESSED = {"assessed_under": None, "outcome": None, "problem": None, "assessment": None, "label_id": None}
_LINK_COLUMNS = ("file_id", "position", "key", "url", "text", "around", "rel", "navigation")
_OF_KEYS = file.c.agency_id == bindparam("agency_id"), file.c.key.in_(bindparam("keys", expanding=True))
_KNOWN = select(*file.c["key", "id", "sha256", "url", "seen_at", "outcome", "withheld", "label_id"]).where(*_OF_KEYS)
_IDS = select(file.c.key, file.c.id).where(*_OF_KEYS)
_CHANGE = update(file).where(file.c.id == bindparam("file_id"))
_LINKS = select(*link.c[_LINK_COLUMNS]).where(link.c.file_id == bindparam("file_id")).order_by(link.c.position)
_LinkRow = tuple[int, int, str, str, str, str, str, bool]


def file_captures(connection: Connection, within: Harvest, captures: Sequence[Capture]) -> None:
    batch: dict[str, Capture] = {}
    for taken in filter(_is_a_file, captures):
        if taken.key in batch:  # the second must see what the first did
            _file_distinct(connection, within, batch)
            batch = {}
        batch[taken.key] = taken
    if batch:
        _file_distinct(connection, within, batch)


def _is_a_file(taken: Capture) -> bool:
    is_only_read = taken.role in (Role.SCRIPT, Role.REQUISITE) or _OURS.fullmatch(taken.key)
    return not is_only_read and taken.obstacle != Obstacle.SKIPPED


def _file_distinct(connection: Connection, within: Harvest, batch: dict[str, Capture]) -> None:
    agency = {"agency_id": within.agency_id}
    known = {row.key: row for row in connection.execute(_KNOWN, agency | {"keys": list(batch)})}
    for key, row in known.items():
        _change(connection, within, batch[key], row)
    new = [each for key, each in batch.items() if key not in known and (each.role == Role.LINK or not each.problem)]
    if new:
        rows = [agency | {"key": each.key} | _state(within, each) | _unassessed(each.withheld) for each in new]
        connection.execute(insert(file), rows)
        ids = dict(connection.execute(_IDS, agency | {"keys": [each.key for each in new]}).all())
        insert_rows(connection, link, _LINK_COLUMNS, [row for each in new for row in _links(ids[each.key], each)])


def _change(connection: Connection, within: Harvest, taken: Capture, known: Row[*tuple[Any, ...]]) -> None:
    """Only the site's own word removes a file. After a timeout, a refusal or a server error, the last copy stays."""
    if known.seen_at > taken.captured_at and (known.sha256 or not taken.payload):
        return  # an old archive, imported after a newer crawl; it counts only for what the site has lost since
    if not (taken.payload or _is_gone(taken, known.outcome)):
        problem = taken.problem or (taken.redirect and f"it redirects for the time being to {taken.redirect.url}")
        connection.execute(_CHANGE, {"file_id": known.id, "fetch_problem": problem, "tried_in": within.id})
        return
    withheld = None if known.label_id else taken.withheld  # a person has decided on it, and so has asked for it
    state = _state(within, taken)
    is_same = (known.sha256, known.url, known.withheld) == (state["sha256"], taken.url, bool(withheld))
    connection.execute(_CHANGE, {"file_id": known.id, **state, **({} if is_same else _unassessed(withheld))})
    links = _links(known.id, taken)
    # The same bytes give other links under other settings. A single fetch does not look for all of them.
    if not is_same or (links and links != [tuple(row) for row in connection.execute(_LINKS, {"file_id": known.id})]):
        connection.execute(delete(link).where(link.c.file_id == known.id))
        insert_rows(connection, link, _LINK_COLUMNS, links)


def _is_gone(taken: Capture, outcome: str | None) -> bool:
    # A redirect to a maintenance page, a login or a bot wall; or one that was not followed.
    if taken.status in FOR_THE_TIME_BEING or (taken.redirect and taken.problem):
        return outcome in (None, "out", "skipped")
    return taken.redirect is not None or (taken.obstacle or obstacle_of(taken.status)) in GONE


def _state(within: Harvest, taken: Capture) -> dict[str, object]:
    return {
        "url": taken.url,
        "seen_at": taken.captured_at,
        "tried_in": within.id,
        "sha256": taken.payload and taken.payload.sha256,
        "media_type": taken.media_type,
        "charset": taken.charset or "",
        "page_title": taken.title,
        "redirect_key": taken.redirect and taken.redirect.key,
        "fetch_problem": taken.problem,
        "requisites": list(taken.requisites) if taken.payload and taken.requisites else None,
    }


def _unassessed(withheld: str | None) -> dict[str, object]:
    return {**_UNASSESSED, "withheld": bool(withheld), "outcome": withheld and "skipped", "problem": withheld}


def _links(file_id: int, taken: Capture) -> list[_LinkRow]:
    return [
        (file_id, position, each.key, each.url, each.text, each.around, each.rel, each.navigation)
        for position, each in enumerate(taken.links if taken.payload else ())
    ]
