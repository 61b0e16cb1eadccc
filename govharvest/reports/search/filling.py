"""The index's file, and bringing it up to date with the results that were stored since."""

import json
from collections.abc import Generator
from typing import Any

from govharvest.pipeline.digests import source_digest
from govharvest.pipeline.progress import Progress
from govharvest.reports import following
from govharvest.reports.search.passages import passages_of
from govharvest.reports.side_files import SideFile, take_steps
from govharvest.workspace.extraction_news import Wanted
from govharvest.workspace.folder import SEARCH_NAME, Workspace

NOT_SEARCHED = ("reading", "scholarly")
PLACE = ("label", "section", "page", "item", "image")
_TABLES = (
    *following.TABLES,
    # With no stemmer: a stem may be shorter than the beginning that someone types before a *.
    "CREATE VIRTUAL TABLE passage USING fts5(text, place UNINDEXED, tokenize='unicode61 remove_diacritics 2')",
)
INDEX = SideFile(SEARCH_NAME, _TABLES, lambda _: (source_digest(__package__), _TABLES))
_FOLLOWER = following.Follower(INDEX, Wanted(NOT_SEARCHED, are_left_out=True), "passage", ("text", "place"))


def behind_by(workspace: Workspace) -> int:
    return _FOLLOWER.behind_by(workspace)


def steps(workspace: Workspace) -> Generator[int, None, None]:
    return _FOLLOWER.steps(workspace, _rows)


def catch_up(workspace: Workspace, progress: Progress) -> None:
    take_steps("Indexing the texts", behind_by(workspace), steps(workspace), progress)


def _rows(extractor: str, result: Any) -> list[tuple[Any, ...]]:
    return [(each.text, json.dumps([getattr(each, name) for name in PLACE])) for each in passages_of(extractor, result)]
