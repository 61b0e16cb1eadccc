"""Each command opens its database anew, and would compile all its SQL anew."""

from functools import partial
from unittest import mock

from sqlalchemy import create_engine


class _ForAnyEngine(dict):
    """A key begins with its engine's dialect, and SQLite's are all alike."""

    def get(self, key):
        return super().get(key[1:])

    def __setitem__(self, key, compiled):
        super().__setitem__(key[1:], compiled)


_create_engine = partial(create_engine, execution_options={"compiled_cache": _ForAnyEngine()})


def compiled_once():
    return mock.patch("govharvest.workspace.sqlite.create_engine", _create_engine)
