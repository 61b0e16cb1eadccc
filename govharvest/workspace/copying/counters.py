"""The counters that give ids. An id that was given and deleted must not come again: indexes follow rows by it."""

from sqlalchemy import Connection, Table, column, delete, func, insert, select, table

_SQLITE_COUNTERS = table("sqlite_sequence", column("name"), column("seq"))


def carry_counter(source: Connection, target: Connection, counted: Table) -> None:
    if (ids := counted.autoincrement_column) is None:
        return
    highest = max(source.execute(select(func.max(ids))).scalar() or 0, _last_given(source, counted, ids.name))
    if target.dialect.name != "sqlite":
        sequence = func.pg_get_serial_sequence(counted.name, ids.name)
        target.execute(select(func.setval(sequence, max(highest, 1), highest > 0)))
    elif _never_repeats(counted):
        target.execute(delete(_SQLITE_COUNTERS).where(_SQLITE_COUNTERS.c.name == counted.name))
        target.execute(insert(_SQLITE_COUNTERS).values(name=counted.name, seq=highest))


def _last_given(connection: Connection, counted: Table, name: str) -> int:
    if not _never_repeats(counted):
        return 0
    if connection.dialect.name == "sqlite":
        query = select(_SQLITE_COUNTERS.c.seq).where(_SQLITE_COUNTERS.c.name == counted.name)
    else:
        query = select(func.pg_sequence_last_value(func.pg_get_serial_sequence(counted.name, name)))
    return connection.execute(query).scalar() or 0


def _never_repeats(counted: Table) -> bool:
    return bool(counted.dialect_options["sqlite"]["autoincrement"])
