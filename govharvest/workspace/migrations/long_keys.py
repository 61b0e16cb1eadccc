"""Part of format 8: the keys of very long addresses, cut as they have been since."""

import sqlalchemy as sa

from crawler.keys import MOST_BYTES, bounded

_CHECK = "check "  # before the keys of a check of links
_COLUMNS = {
    "frontier": ("key", "host"),
    "capture": ("key", "redirect_key"),
    "file": ("key", "redirect_key"),
    "link": ("key",),
    "publication_file": ("key",),
}


def cut_long_keys(connection: sa.Connection) -> None:
    if connection.dialect.name != "sqlite":  # no earlier format was kept elsewhere
        return
    for table, names in _COLUMNS.items():
        for name in names:
            query = f'SELECT rowid, "{name}" FROM {table} WHERE length(CAST("{name}" AS BLOB)) > {MOST_BYTES}'
            if rows := [(_cut(key), row) for row, key in connection.exec_driver_sql(query)]:
                connection.exec_driver_sql(f'UPDATE {table} SET "{name}" = ? WHERE rowid = ?', rows)


def _cut(key: str) -> str:
    return _CHECK + bounded(key.removeprefix(_CHECK)) if key.startswith(_CHECK) else bounded(key)
