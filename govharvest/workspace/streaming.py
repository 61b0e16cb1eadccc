"""Reading a result that may be as large as the workspace."""

from typing import Any

from sqlalchemy import Connection, Executable, Result


def streamed(connection: Connection, query: Executable, *, at_a_time: int = 500) -> Result[*tuple[Any, ...]]:
    """PostgreSQL's driver would take all the rows into memory at once. For a few rows this is the slower way."""
    options = {} if connection.dialect.name == "sqlite" else {"yield_per": at_a_time}
    return connection.execute(query, execution_options=options)
