"""The settings, the files that they name, and the workspace's own folders, into a snapshot."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

from catalog_match import store as catalog_store
from govharvest.pipeline.backups.manifest import Entry, stays_within
from govharvest.pipeline.backups.renaming import extended_by
from govharvest.pipeline.backups.streams import copy_file, copy_sqlite, entry_of
from govharvest.workspace.folder import PRIVATE_NAME, Workspace
from govharvest.workspace.settings import FILE_NAME, MAIN_CATALOG

_OUTSIDE_NAME = "outside"
_PASSING_SUFFIXES = (".lock", ".partial")


class OwnFiles:
    def __init__(self, workspace: Workspace, snapshot: Path) -> None:
        self._workspace, self._snapshot = workspace, snapshot
        self._places: dict[Path, str] = {}  # of the files that lie outside the workspace
        self.entries: dict[str, Entry] = {}
        self.renamed: dict[str, dict[str, str]] = {}
        self.warnings: list[str] = []

    def take_settings_and_rules(self) -> None:
        workspace = self._workspace
        with workspace.changing_rules():  # so that the files agree with their versions
            if workspace.settings_path.exists():
                self._take(workspace.settings_path, FILE_NAME)
            self._take_folder(workspace.rule_versions)
            settings = workspace.settings
            recipes = (name for agency in settings.agencies for name in agency.recipes)
            for name in (*settings.scope.rules, *settings.grouping.rules, *recipes):
                self._take_named(workspace.path_of(name), name, FILE_NAME)

    def take_folders(self) -> None:
        for folder in (self._workspace.resources, self._workspace.labelled, self._workspace.root / PRIVATE_NAME):
            self._take_folder(folder)

    def take_catalogs(self) -> None:
        settings = self._workspace.settings
        named = {MAIN_CATALOG: settings.catalog.path, **settings.catalogs}
        for name in self._workspace.catalog_names:
            place = self._place_of(path := self._workspace.catalog_path(name))
            if name in named:
                self._note(named[name], place, FILE_NAME)
            with catalog_store.plain_errors(path):
                if place not in self.entries and (catalog := catalog_store.snapshot(path)):
                    with closing(catalog):
                        copy_sqlite(catalog, self._snapshot / place)
                    self.entries[place] = entry_of(self._snapshot / place)

    def _take_named(self, path: Path, name: str, named_in: str) -> None:
        if not path.is_file():
            self.warnings.append(f"{named_in} names {path}, and there is no such file.")
            return
        self._note(name, place := self._place_of(path), named_in)
        if place not in self.entries:
            self._take(path, place)
            for base in extended_by(self._snapshot / place):
                self._take_named(path.parent / base, base, place)

    def _note(self, name: str, place: str, named_in: str) -> None:
        within = posixpath.relpath(f"/{place}", f"/{posixpath.dirname(named_in)}")
        if posixpath.normpath(name) != within:
            self.renamed.setdefault(named_in, {})[name] = within

    def _place_of(self, path: Path) -> str:
        path, root = (Path(os.path.normpath(each.absolute())) for each in (path, self._workspace.root))
        if path.is_relative_to(root):
            return path.relative_to(root).as_posix()
        places = (f"{_OUTSIDE_NAME}/{number}/{path.name}" for number in count(1))
        free = (each for each in places if each not in self._places.values() and not (root / each).exists())
        return self._places.setdefault(path, next(free))

    def _take_folder(self, folder: Path) -> None:
        for path in _files_in(folder, ()):
            if (place := self._place_of(path)) not in self.entries:
                self._take(path, place)

    def _take(self, path: Path, place: str) -> None:
        if not stays_within(place):
            self.warnings.append(f"{path} was left out, since not every system can hold its name.")
            return
        with path.open("rb") as file:
            self.entries[place] = copy_file(file, self._snapshot / place, os.fstat(file.fileno()).st_mode)


def _files_in(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Links are followed, as the workspace follows them, but not in a circle."""
    if folder.is_dir() and folder.resolve() not in above:
        for path in sorted(folder.iterdir()):
            if path.is_file() and path.suffix not in _PASSING_SUFFIXES:
                yield path
            yield from _files_in(path, (*above, folder.resolve()))
