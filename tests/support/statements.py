"""Each command opens its database anew, and would compile all its SQL anew."""

from contextlib import contextmanager
from functools import partial
from unittest import mock

from sqlalchemy import create_engine

from govharvest.workspace import sqlite
from govharvest.workspace.postgresql import backend


class _ForAnyEngine(dict):
    """A key begins with its engine's dialect, and those of one kind of database are all alike."""

    def get(self, key):
        return super().get((key[0].name, key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, key[1:]), compiled)


_create_engine = partial(create_engine, execution_options={"compiled_cache": _ForAnyEngine()})


@contextmanager
def compiled_once():
    with (
        mock.patch.object(sqlite, "create_engine", _create_engine),
        mock.patch.object(backend, "create_engine", _create_engine),
    ):
        yield
