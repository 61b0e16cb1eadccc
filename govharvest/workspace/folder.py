"""Opening and creating a workspace, its layout, and its locks."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import exists, inspect, select

from crawler.archiving.store import Archives, local_folder
from govharvest.errors import BadInput, WorkspaceUnusable, WrongCall
from govharvest.workspace import schema, settings_file
from govharvest.workspace.agencies import StoredAgency, all_agencies
from govharvest.workspace.copying.sealing import lift_stale_seal
from govharvest.workspace.database import Database
from govharvest.workspace.locks import NamedLocks
from govharvest.workspace.settings import FILE_NAME, MAIN_CATALOG, AgencySettings, Settings
from govharvest.workspace.settings_edits import add_agencies, add_rule_file
from govharvest.workspace.storage import ARCHIVES_NAME, archives_of

DATABASE_NAME = "workspace.sqlite"
SET_ASIDE_STEM = "workspace-before-move"
RESOURCES_NAME = "metadata"
LABELLED_NAME = "labelled"
CATALOGS_NAME = "catalogs"
QUEUE_NAME = "queue.sqlite"
SEARCH_NAME = "search.sqlite"
LEADS_NAME = "leads.sqlite"
RULE_VERSIONS_NAME = "rule-versions"
PRIVATE_NAME = "private"


@dataclass
class Workspace:
    root: Path
    database: Database
    settings: Settings

    @property
    def settings_path(self) -> Path:
        return self.root / FILE_NAME

    @property
    def archives(self) -> Archives:
        return archives_of(self.root, self.settings.storage)

    @property
    def database_name(self) -> str:
        return DATABASE_NAME if isinstance(self.database.address, Path) else self.database.name

    @property
    def locks(self) -> NamedLocks:
        return self.database.locks

    @property
    def resources(self) -> Path:
        """Its own templates, forms, authority lists and models."""
        return self.root / RESOURCES_NAME

    @property
    def labelled(self) -> Path:
        """Copies of the files that were imported with their labels, each under its hash."""
        return self.root / LABELLED_NAME

    @property
    def catalog_names(self) -> list[str]:
        """Not all of them need exist."""
        kept_here = (path.stem for path in (self.root / CATALOGS_NAME).glob("*.sqlite"))
        return [MAIN_CATALOG, *sorted({*kept_here, *self.settings.catalogs} - {MAIN_CATALOG})]

    def catalog_path(self, name: str) -> Path:
        paths = {MAIN_CATALOG: self.settings.catalog.path, **self.settings.catalogs}
        return self.path_of(paths.get(name, f"{CATALOGS_NAME}/{name}.sqlite"))

    @property
    def rule_files(self) -> list[Path]:
        return [self.path_of(name) for name in self.settings.scope.rules]

    @property
    def rule_versions(self) -> Path:
        return self.root / RULE_VERSIONS_NAME

    @property
    def grouping_rule_files(self) -> list[Path]:
        return [self.path_of(name) for name in self.settings.grouping.rules]

    def owns(self, path: Path) -> bool:
        """Whether writing to this path would destroy some of the workspace."""
        catalogs = map(self.catalog_path, self.catalog_names)
        rule_files = *self.rule_files, *self.grouping_rule_files
        path = path.resolve()
        indexes = (self.root / name for name in (QUEUE_NAME, SEARCH_NAME, LEADS_NAME))
        own = self.root / DATABASE_NAME, *indexes, *catalogs, self.settings_path, *rule_files
        folders = local_folder(self.archives), self.labelled, self.rule_versions, self.root / PRIVATE_NAME
        return path in (each.resolve() for each in own) or any(path.is_relative_to(each.resolve()) for each in folders)

    def agencies(self, name: str | None = None) -> list[StoredAgency]:
        """All that have been harvested, or the one with this name or alias."""
        with self.database.reading() as connection:
            stored = all_agencies(connection)
        if name is None:
            return stored
        wanted = self.settings.agency(name) or AgencySettings(name)
        if chosen := [each for each in stored if wanted.answers_to(each.name)]:
            return chosen
        known = ", ".join(each.name for each in stored) or "none"
        raise WrongCall(f'{self.root} holds nothing for the agency "{name}"; it has {known}.')

    def remember(self, agency: AgencySettings) -> None:
        """Add the agency to the settings file, unless another run has just done so."""
        with self.locks.waiting_for("setup"):
            if settings_file.read_settings(self.settings_path).agency(agency.name) is None:
                add_agencies(self.settings_path, agency)

    def name_rule_file(self, name: str) -> None:
        with self.locks.waiting_for("setup"):
            add_rule_file(self.settings_path, name)
        self._reread_rule_names()

    @contextmanager
    def changing_rules(self) -> Iterator[None]:
        """One change at a time, and each sees the files that the one before it named."""
        with self.locks.waiting_for("rules"):
            self._reread_rule_names()
            yield

    def _reread_rule_names(self) -> None:
        self.settings = replace(self.settings, scope=settings_file.read_settings(self.settings_path).scope)

    def working_on(self, agency_id: int, name: str) -> AbstractContextManager[None]:
        """One run at a time for each agency."""
        refusal = f"Another run is working on {name} in {self.root}; try again when it ends."
        return self.locks.holding(f"agency-{agency_id}", refusal)

    def is_worked_on(self, agency_id: int) -> bool:
        return self.locks.is_held(f"agency-{agency_id}")

    def making_a_batch(self) -> AbstractContextManager[None]:
        """One at a time, so that each sees what the one before it took."""
        return self.locks.waiting_for("batches")

    def path_of(self, name: str) -> Path:
        """Of a file that the settings name."""
        return self.root / os.path.expanduser(name)  # noqa: PTH111 (Path's own raises for "~name" with no such user)


def is_workspace(root: Path) -> bool:
    return (root / DATABASE_NAME).exists() or isinstance(database_address(root), str)


def check_is_workspace(root: Path, *, create: bool = False) -> None:
    if root.exists() and not root.is_dir():
        raise WorkspaceUnusable(f"{root} is a file, and a workspace is a folder.")
    if is_workspace(root):
        return
    if earlier := next(root.glob(f"{SET_ASIDE_STEM}*.sqlite"), None):
        raise WorkspaceUnusable(
            f"{root} was moved to PostgreSQL, and its settings name no database; put back the url under [database], "
            f"or take {earlier.name} away to begin with an empty workspace."
        )
    if not create:
        raise WorkspaceUnusable(f"There is no workspace at {root}; `govharvest run` or `govharvest init` makes one.")


def database_address(root: Path) -> Path | str:
    """Faulty settings do not hide the file from a check."""
    try:
        return _settings_in(root).database.url or root / DATABASE_NAME
    except BadInput:
        if (root / DATABASE_NAME).exists():
            return root / DATABASE_NAME
        raise


@contextmanager
def open_workspace(root: Path, *, create: bool = False) -> Iterator[Workspace]:
    check_is_workspace(root, create=create)
    root.mkdir(parents=True, exist_ok=True)
    settings = _settings_of_a_known_format(root)
    with closing(Database(settings.database.url or root / DATABASE_NAME)) as database:
        is_current = database.is_current()
        if settings.database.url:
            check_server(root, database, create=create)
        else:
            lift_stale_seal(root, database)
        if not is_current:
            with database.locks.waiting_for("setup"):
                if not database.is_current():
                    database.migrate()
        if create:
            if not settings.storage.url:
                (root / ARCHIVES_NAME).mkdir(exist_ok=True)
            with database.locks.waiting_for("setup"):
                if not (root / FILE_NAME).exists():
                    settings_file.write_template(root / FILE_NAME)
        yield Workspace(root, database, settings)


def check_server(root: Path, database: Database, *, create: bool = False) -> None:
    """A URL that was set too soon would seem to have emptied the workspace."""
    if (file := root / DATABASE_NAME).exists() and not _has_data(database):
        with closing(Database(file)) as earlier:
            if _has_data(earlier):
                raise WorkspaceUnusable(
                    f"The workspace's data is in {file}, and {database.name} has none; take out the url under "
                    "[database], and carry the data over with `govharvest move`."
                )
    if not (create or database.format()):
        raise WorkspaceUnusable(
            f"There is no workspace in {database.name}; `govharvest run` or `govharvest init` makes one."
        )


def _has_data(database: Database) -> bool:
    """All else hangs on these tables, some of which an earlier format lacks."""
    with database.reading() as connection:
        names = inspect(connection).get_table_names() if database.format() else []
        tables = (each for each in (schema.agency, schema.example, schema.loose_file) if each.name in names)
        return any(connection.scalar(select(exists().select_from(each))) for each in tables)


def _settings_of_a_known_format(root: Path) -> Settings:
    """Settings that seem faulty may be those of a newer version, and then that is the thing to say."""
    try:
        return _settings_in(root)
    except BadInput:
        if (root / DATABASE_NAME).exists():
            with closing(Database(root / DATABASE_NAME)) as database:
                database.format()
        raise


def _settings_in(root: Path) -> Settings:
    return settings_file.read_settings(root / FILE_NAME)
