"""Each catalog's size and age. Unlike opening one, this rebuilds no index."""

from contextlib import closing
from dataclasses import dataclass
from datetime import date

from catalog_match import index
from catalog_match.errors import CatalogError
from catalog_match.store import history_of, is_current, plain_errors, snapshot, state_of
from govharvest.workspace.folder import Workspace


@dataclass(frozen=True, slots=True)
class CatalogAge:
    name: str
    records: int = 0
    newest: date | None = None
    age_days: int | None = None
    stale: bool = False
    loaded_at: str | None = None
    problem: str | None = None

    @property
    def trouble(self) -> str | None:
        if not self.stale:
            return self.problem
        return (
            f'The catalog "{self.name}" is stale: its newest record is {self.age_days:,} days old; '
            "bring it up to date with `catalog fetch` or `catalog load`, or give it a [[catalog_source]]."
        )


def catalog_ages(workspace: Workspace, today: date) -> list[CatalogAge]:
    """Those that hold records, or cannot be read."""
    return [age for name in workspace.catalog_names if (age := _age_of(workspace, name, today))]


def _age_of(workspace: Workspace, name: str, today: date) -> CatalogAge | None:
    path = workspace.catalog_path(name)
    try:
        with plain_errors(path):
            if (database := snapshot(path)) is None:
                return None
            with closing(database):
                size, is_indexed = (state := state_of(database)).size, state.index_version == index.INDEX_VERSION
                newest = index.latest_change(database, today) if is_indexed else None
                loads = history_of(database, 1) if is_current(database) else []
    except CatalogError as error:
        return CatalogAge(name, problem=str(error))
    age = (today - newest).days if newest else None
    is_stale = (age or 0) > workspace.settings.catalog.stale_days
    return CatalogAge(name, size, newest, age, is_stale, loads[0].at if loads else None) if size else None
