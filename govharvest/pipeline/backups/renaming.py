"""Changing where settings and rule files say that things are. The rest of a file, with its comments, stays."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from engine.errors import FaultyFile
from engine.tables import read_table
from govharvest.workspace.settings import FILE_NAME
from govharvest.workspace.settings_edits import editing

_ANY = "*"
_PATHS_IN_SETTINGS = ("scope rules", "grouping rules", "catalog path", f"catalogs {_ANY}", "agency recipes")
_PATHS_IN_RULES = ("extends",)


def extended_by(rule_file: Path) -> tuple[str, ...]:
    """Nothing, if the file is faulty: it is still worth saving."""
    try:
        table = read_table(rule_file)
        return table.texts("extends") if "extends" in table.values else ()
    except FaultyFile:
        return ()


def rename_within(root: Path, file: str, new_names: Mapping[str, str]) -> None:
    with editing(root / file) as document:
        for keys in _PATHS_IN_SETTINGS if file == FILE_NAME else _PATHS_IN_RULES:
            for holder, key in _texts_at(document, keys.split()):
                if (name := holder[key].strip()) in new_names:
                    holder[key] = new_names[name]


def _spellings(table: Mapping[str, Any], name: str) -> Iterator[str]:
    return (key for key in table if name in (key.lower(), _ANY))


def _texts_at(node: Any, keys: list[str]) -> list[tuple[Any, Any]]:
    """The table or list that holds each, and its key there."""
    if isinstance(node, list):
        texts = [(node, at) for at, each in enumerate(node) if isinstance(each, str) and not keys]
        return texts or [found for each in node for found in _texts_at(each, keys)]
    if not (keys and isinstance(node, Mapping)):
        return []
    return [
        found
        for key in _spellings(node, keys[0])
        for found in ([(node, key)] if isinstance(node[key], str) else _texts_at(node[key], keys[1:]))
    ]
