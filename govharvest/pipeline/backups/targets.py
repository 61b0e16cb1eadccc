"""The PostgreSQL database that a workspace is taken to."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from urllib.parse import unquote

from govharvest.workspace.database import Database


@contextmanager
def opened_target(url: str) -> Iterator[Database]:
    """With this version's tables. Someone else's database is refused."""
    with closing(Database(url)) as database:
        if not database.is_current():
            database.migrate()
        yield database


def without_password(url: str) -> str:
    """The rest stays as it was typed."""
    place, _, query = re.sub(r"^([^:/]+://[^:/@]*):[^/]*@", r"\1@", url).partition("?")
    kept = [each for each in query.split("&") if each and not unquote(each.partition("=")[0]).endswith("password")]
    return f"{place}?{'&'.join(kept)}" if kept else place


def is_database_url(given: str) -> bool:
    return given.isprintable() and given.lower().startswith(("postgresql://", "postgres://", "postgresql+psycopg://"))
