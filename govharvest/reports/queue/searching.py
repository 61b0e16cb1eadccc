"""Pages of the queue. Each is found from a line beside it, so the last is as quick as the first."""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from govharvest.errors import WrongCall
from govharvest.reports.entries import VERDICTS
from govharvest.reports.queue.index import FILTERS, INDEX, SORTS
from govharvest.reports.queue.rows import OPEN, VIEWS
from govharvest.reports.values import Json
from govharvest.workspace.folder import Workspace

ALL = "all"
MOST_COUNTED = 1000
_MOST_TERMS = 30
_HITS_AT_FIRST = 20_000  # a word that is in most lines would cost more to gather than the rest of the page
_LOOKS_FOR_A_LINE = 4
_IS_A_HIT = "EXISTS (SELECT 1 FROM words WHERE words MATCH ? AND rowid = own)"
_AMONG_HITS = "hit CROSS JOIN line INDEXED BY of_words ON words = row"
_TERM = re.compile(r'["“]([^"”]*)["”]|(\S+)')


@dataclass(frozen=True, slots=True)
class Query:
    view: str = OPEN
    filters: Mapping[str, str | int | None] = field(default_factory=dict)  # by the names of `FILTERS`
    text: str = ""
    sort: str = "priority"

    def __post_init__(self) -> None:
        for given, known, what in (
            (self.view, (*VIEWS, ALL), "view"),
            (self.sort, SORTS, "order"),
            (str(self.filters.get("verdict") or VERDICTS[0]), VERDICTS, "verdict"),
        ):
            if given not in known:
                raise WrongCall(f'"{given[:80]}" is no {what} of the queue; use one of {", ".join(known)}.')


class Queue:
    """One consistent view of the index, under one query."""

    def __init__(self, workspace: Workspace, index: sqlite3.Connection, query: Query) -> None:
        self._index, self._query = index, query
        self._names = {each.id: each.name for each in workspace.agencies()}
        self._views = VIEWS if query.view == ALL else (query.view,)
        self._filters = {name: query.filters[name] for name in FILTERS if query.filters.get(name)}
        if name := self._filters.get("agency"):
            self._filters["agency"] = workspace.agencies(str(name))[0].id
        self._source, self._wanted = "line", "".join(f" AND {name} = ?" for name in self._filters)
        if self._filters and query.sort == "priority":
            self._source += f" INDEXED BY with_{list(self._filters)[-1]}"  # the later a filter, the fewer it keeps
        self._terms, self._has_all_hits = _terms(query.text), True
        if self._terms:
            self._search()

    def _search(self) -> None:
        self._index.execute("CREATE TEMP TABLE hit (row INTEGER PRIMARY KEY)")
        hits = self._gather(_HITS_AT_FIRST)
        # A few hits are looked up and sorted. Among many, a walk in the wanted order soon fills a page.
        if hits <= MOST_COUNTED and self._has_all_hits:
            self._source = _AMONG_HITS

    def _gather(self, most: int = -1) -> int:
        query = "INSERT OR IGNORE INTO hit SELECT rowid FROM words WHERE words MATCH ? LIMIT ?"
        hits = self._index.execute(query, [self._terms, most]).rowcount
        self._has_all_hits = hits != most
        return hits

    def lines(self, most: int, beside: str | None = None, *, backwards: bool = False) -> list[Json]:
        """Those after the line with this id, which need not be in the view any more; or those before it."""
        key, (sign, way) = f"by_{self._query.sort}", ("<", "DESC") if backwards else (">", "ASC")
        start = self._index.execute(f"SELECT {key}, id FROM line WHERE id = ?", [beside]).fetchone() or ()
        onward = f" AND ({key}, id) {sign} (?, ?)" if start else ""

        def first_in(view: str) -> list[Any]:
            def walk(fitting: str) -> str:
                wanted = f"view = ?{self._wanted}{fitting}{onward} ORDER BY {key} {way}, id {way} LIMIT ?"
                return f"SELECT {key}, id, agency, words AS own FROM {self._source} WHERE {wanted}"

            values = [view, *self._filters.values(), *start]
            if not self._has_all_hits:
                query = f"SELECT * FROM ({walk('')}) WHERE {_IS_A_HIT} LIMIT ?"
                near = self._index.execute(query, [*values, _LOOKS_FOR_A_LINE * most, self._terms, most]).fetchall()
                if len(near) == most:
                    return near
                self._gather()
            return self._index.execute(walk(self._fitting), [*values, most]).fetchall()

        found = [row for view in self._views for row in first_in(view)]
        return [self._shown(id, agency) for _, id, agency, _ in sorted(sorted(found, reverse=backwards)[:most])]

    def has(self, publication_id: str) -> bool:
        """In any view."""
        return bool(self._index.execute("SELECT 1 FROM line WHERE id = ?", [publication_id]).fetchone())

    def every_line(self) -> Iterator[Json]:
        last = None
        while lines := self.lines(MOST_COUNTED, last):
            yield from lines
            last = lines[-1]["id"]

    def count(self) -> int | None:
        """None if a filter or a search leaves more than `MOST_COUNTED`."""
        if self._filters.keys() <= {"agency"} and not self._terms:
            return self.tallies()[self._query.view]
        if (total := self._count()) <= MOST_COUNTED and not self._has_all_hits:
            self._gather()
            total = self._count()
        return total if total <= MOST_COUNTED else None

    def _count(self) -> int:
        source = _AMONG_HITS if self._terms else self._source
        query = f"SELECT count(*) FROM (SELECT 1 FROM {source} WHERE view = ?{self._wanted} LIMIT {MOST_COUNTED + 1})"
        return sum(self._index.execute(query, [view, *self._filters.values()]).fetchone()[0] for view in self._views)

    def tallies(self) -> dict[str, int]:
        """Of each view, for the agency that is asked for."""
        query = "SELECT view, sum(count) FROM tally WHERE agency = coalesce(?, agency) GROUP BY view"
        counts = dict.fromkeys(VIEWS, 0) | dict(self._index.execute(query, [self._filters.get("agency")]))
        return counts | {ALL: sum(counts.values())}

    def choices(self) -> dict[str, list[str]]:
        """For each filter, the values that have been met."""
        found: dict[str, list[str]] = {name: [] for name in FILTERS}
        for name, value in self._index.execute("SELECT filter, value FROM choice ORDER BY filter, value"):
            found[name].append(str(value))
        return found | {"agency": list(self._names.values()), "year": found["year"][::-1]}

    def namesakes(self, publication_id: str, most: int) -> list[Json]:
        """The agency's other publications that have its title but for a date or a number, whatever the query."""
        query = """SELECT other.id, other.agency FROM line own JOIN line other INDEXED BY of_serial
            USING (agency, serial) WHERE own.id = ? AND other.id != own.id LIMIT ?"""
        lines = [self._shown(*row) for row in self._index.execute(query, [publication_id, most]).fetchall()]
        return sorted(lines, key=lambda line: (line["year"] or 0, line["title"] or ""))

    @property
    def _fitting(self) -> str:
        return " AND +words IN hit" if self._terms and self._source != _AMONG_HITS else ""

    def _shown(self, publication_id: str, agency_id: int) -> Json:
        (line,) = self._index.execute("SELECT line FROM shown WHERE id = ?", [publication_id]).fetchone()
        return {**json.loads(line), "agency": self._names.get(agency_id)}


@contextmanager
def open_queue(workspace: Workspace, query: Query) -> Iterator[Queue]:
    """It shows what `filling` has taken in."""
    with INDEX.reading(workspace) as index:
        yield Queue(workspace, index, query)


def _terms(text: str) -> str:
    """All are wanted. Quotation marks make a phrase, a closing * stands for any ending, and nothing else is syntax."""
    if len(found := _TERM.findall(text)) > _MOST_TERMS:
        raise WrongCall(f"A search has up to {_MOST_TERMS} words, and this has {len(found)}.")
    terms = ((" ".join(re.findall(r"[^\W_]+", phrase or word)), word.endswith("*")) for phrase, word in found)
    return " ".join(f'"{words}"{"*" * is_open}' for words, is_open in terms if words)
