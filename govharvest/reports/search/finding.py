"""A page of ranked hits, from what `filling` has taken in."""

import json
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict

from govharvest.errors import WrongCall
from govharvest.reports.following import PLACE_BITS, covered
from govharvest.reports.search.filling import INDEX, PLACE
from govharvest.reports.search.passages import BUILT_IN
from govharvest.reports.search.terms import expression
from govharvest.reports.values import Json
from govharvest.workspace.folder import Workspace
from govharvest.workspace.holders import coverage, held_extractions, holders_of, owners_named

TEXT, _SECTIONS = "text", "sections"
_WORDS_OF_A_SNIPPET = 40
_MARKED = re.compile("[\x02\x03]")
# BM25 favours short passages, such as references, which only name what a header or a text is about.
_WEIGHT = "CASE extractor WHEN 'header' THEN 1.5 WHEN 'references' THEN 0.6 ELSE 1 END"
_HITS = f"""CREATE TEMP TABLE hit AS
    SELECT passage.rowid AS id, sha256, extractor, -bm25(passage) * {_WEIGHT} AS score
    FROM passage CROSS JOIN source ON source.id = passage.rowid >> {PLACE_BITS}
    WHERE passage MATCH ? AND +source.id IN (SELECT value FROM json_each(?))"""
_AMONG = "extractor IN (SELECT value FROM json_each(?))"
# In one pass: for each rowid that is looked up, FTS5 would gather all the words under a * again.
_SHOWN = f"""SELECT rowid, snippet(passage, 0, char(2), char(3), '…', {_WORDS_OF_A_SNIPPET}), place
    FROM passage WHERE passage MATCH ? AND +rowid IN (SELECT value FROM json_each(?))"""


def search(
    workspace: Workspace,
    typed: str | None,
    kinds: Sequence[str] = (),
    agency: str | None = None,
    *,
    offset: int = 0,
    limit: int = 20,
) -> Json:
    """`kinds` has the hits of every kind, wanted or not. With nothing `typed`, it only tells what can be searched."""
    owners, terms = owners_named(workspace, agency), None if typed is None else expression(typed)
    with INDEX.reading(workspace) as index, workspace.database.reading() as connection:
        counts = dict.fromkeys(_extractors(index), 0)
        wanted = [_extractor(kind, list(counts)) for kind in dict.fromkeys(kinds)]
        items = []
        if terms:
            index.execute(_HITS, [terms, held_extractions(connection, owners)])
            counts |= dict(index.execute("SELECT extractor, count(*) FROM hit GROUP BY extractor"))
            query = f"SELECT * FROM hit WHERE {_AMONG} ORDER BY score DESC, id LIMIT ? OFFSET ?"
            rows = index.execute(query, [json.dumps(wanted or list(counts)), limit, offset]).fetchall()
            holders = holders_of(connection, {row[1] for row in rows}, owners)
            shown = {id: rest for id, *rest in index.execute(_SHOWN, [terms, json.dumps([row[0] for row in rows])])}
            items = [
                _hit(extractor, score, *shown[id]) | {"document": asdict(holders[sha256])}
                for id, sha256, extractor, score in rows
                if sha256 in holders  # not so just after a backup is put back
            ]
        total = sum(counts[name] for name in {*wanted} or counts)
        return {
            "total": total,
            "next": offset + limit if offset + limit < total else None,
            "items": items,
            "kinds": {_kind(name): count for name, count in counts.items()},
            "coverage": covered(index, coverage(connection, owners, wanted or [_SECTIONS])),
        }


def pieces(hit: Json) -> list[tuple[str, bool]]:
    """Its snippet, and whether each piece is marked."""
    edges = [0, *(edge for mark in hit["marks"] for edge in mark), len(hit["snippet"])]
    return [(hit["snippet"][start : edges[n + 1]], bool(n % 2)) for n, start in enumerate(edges[:-1])]


def _hit(extractor: str, score: float, snippet: str, place: str) -> Json:
    edges = [found.start() - n for n, found in enumerate(_MARKED.finditer(snippet))]
    return {
        "kind": _kind(extractor),
        **dict(zip(PLACE, json.loads(place), strict=True)),
        "snippet": _MARKED.sub("", snippet),
        "marks": [edges[n : n + 2] for n in range(0, len(edges), 2)],
        "score": round(score, 3),
    }


def _extractors(index: sqlite3.Connection) -> list[str]:
    return list(
        dict.fromkeys((*BUILT_IN, *(name for (name,) in index.execute("SELECT DISTINCT extractor FROM source"))))
    )


def _extractor(kind: str, known: list[str]) -> str:
    for name in known:
        if kind.lower() in (name.lower(), _kind(name)):
            return name
    raise WrongCall(f'Nothing of the kind "{kind[:80]}" has been extracted; use one of {", ".join(map(_kind, known))}.')


def _kind(extractor: str) -> str:
    return TEXT if extractor == _SECTIONS else extractor
