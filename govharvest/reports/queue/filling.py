"""Bringing the index up to date with the publications that were saved, and the decisions that were made, since."""

import json
import sqlite3
from collections.abc import Generator
from dataclasses import astuple
from urllib.parse import unquote

from sqlalchemy import Connection

from engine.metadata.vocabulary import folded
from govharvest.pipeline.digests import digest
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.reviewing.issues import serial_title
from govharvest.pipeline.reviewing.standing import Standing, standings_of
from govharvest.pipeline.reviewing.typed import as_typed
from govharvest.reports.queue.index import FILTERS, INDEX
from govharvest.reports.queue.rows import line_of
from govharvest.reports.side_files import take_steps, writing
from govharvest.workspace import news
from govharvest.workspace.corrections import fields_of
from govharvest.workspace.folder import Workspace
from govharvest.workspace.news import Mark
from govharvest.workspace.texts import subject_of

MOST_TEXT = 50_000  # characters of one publication
_AT_A_TIME = 250
_ARTICLES = ("the ", "a ", "an ")
_LAST = "\U0010ffff"


def behind_by(workspace: Workspace) -> int:
    """How many changes the index lacks."""
    with INDEX.opened(workspace) as index, workspace.database.reading() as connection:
        return news.count_since(connection, _mark(index, connection) or news.beginning(connection))


def catch_up(workspace: Workspace, progress: Progress) -> None:
    take_steps("Indexing the queue", behind_by(workspace), steps(workspace), progress)


def steps(workspace: Workspace) -> Generator[int, None, None]:
    while taken := step(workspace):
        yield taken


def step(workspace: Workspace) -> int:
    """Takes in a few changes, and returns how many. Any number of processes may call it."""
    with INDEX.opened(workspace) as index, writing(index), workspace.database.reading() as connection:
        if (mark := _mark(index, connection)) is None:
            INDEX.empty(index, workspace)
            mark = news.beginning(connection)
        ids, mark = news.since(connection, mark, _AT_A_TIME)
        for each in standings_of(connection, ids):
            _enter(index, connection, each)
        index.execute("DELETE FROM reached")
        index.execute("INSERT INTO reached VALUES (?)", [json.dumps(astuple(mark))])
    return len(ids)


def _mark(index: sqlite3.Connection, connection: Connection) -> Mark | None:
    marks = (Mark(*json.loads(mark)) for (mark,) in index.execute("SELECT mark FROM reached").fetchall())
    return next((each for each in marks if news.still_holds(connection, each)), None)


def _enter(index: sqlite3.Connection, connection: Connection, now: Standing) -> None:
    line = line_of(now)
    earlier = index.execute("SELECT words, words_of FROM line WHERE id = ?", [line["id"]]).fetchone()
    index.execute("DELETE FROM line WHERE id = ?", [line["id"]])
    if line["view"] is None:
        return
    title = folded(line["title"] or "")
    row = {name: line.get(name) for name in ("id", "view", *FILTERS)} | {
        "agency": now.agency.id,
        "by_priority": -line["priority"],
        "by_title": (title.partition(" ")[2] if title.startswith(_ARTICLES) else title)[:80] or _LAST,
        "by_year": -(line["year"] or 0),
        "by_found": -int(now.stored.first_seen.timestamp()),
        "serial": serial_title(now.stored) or None,
    }
    row["words"], row["words_of"] = _words(index, connection, now, earlier)
    index.execute(f"INSERT INTO line ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values()))
    index.execute("INSERT INTO shown VALUES (?, ?)", [line["id"], json.dumps(line)])
    index.executemany(
        "INSERT OR IGNORE INTO choice VALUES (?, ?)", [(name, row[name]) for name in FILTERS if row[name]]
    )


def _words(
    index: sqlite3.Connection, connection: Connection, now: Standing, earlier: tuple[int, str] | None
) -> tuple[int | None, str]:
    """The row of its words, which a re-crawl seldom changes, and a digest of what they came from."""
    head, fields = now.stored.head, fields_of(now.publication.metadata).values()
    said = [now.stored.id, *now.former_ids, *map(as_typed, fields), *(unquote(each.url) for each in now.stored.files)]
    source = digest(said, head.content)[:16]
    if earlier and earlier[1] == source:
        return earlier
    read = subject_of(connection, head.key, head.sha256)
    text = "\n".join((*said, read.text("text")[:MOST_TEXT] if read else "")).encode(errors="replace").decode()
    return index.execute("INSERT INTO words (text) VALUES (?)", [text]).lastrowid, source
