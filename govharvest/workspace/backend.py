"""What `Database` needs of SQLite and of PostgreSQL."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from sqlalchemy import Connection, Row

from govharvest.workspace.locks import NamedLocks

SECONDS_TO_WAIT_FOR_A_WRITER = 120

Rows = Sequence[Row[*tuple[Any, ...]]]
Statement = Callable[[Connection], Rows]


class Backend(Protocol):
    name: str

    @property
    def locks(self) -> NamedLocks: ...

    def reading(self) -> AbstractContextManager[Connection]: ...

    def writing(self) -> AbstractContextManager[Connection]: ...

    def migrating(self) -> AbstractContextManager[Connection]: ...

    def glance(self, statement: Statement) -> Rows: ...

    def version(self) -> object: ...

    def close(self) -> None: ...
