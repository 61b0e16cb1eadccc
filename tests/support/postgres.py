"""A real PostgreSQL server, on a Unix socket, which ends with the process that started it."""

import atexit
import itertools
import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import closing
from functools import cache
from pathlib import Path

import psycopg
import pytest

from govharvest.workspace.database import Database
from scripts.programs import postgresql_folder

_OPTIONS = "listen_addresses=", "fsync=off", "shared_buffers=32MB", "max_connections=300", "wal_init_zero=off"
# The product must not depend on the server's locale, time zone or way of writing dates.
_FOREIGN_WAYS = "timezone=Pacific/Auckland", "datestyle=German"
_SORTS_AS_A_DICTIONARY = "LOCALE_PROVIDER icu ICU_LOCALE 'en-US'"
_TEMPLATE = "with_tables"
_NOBODY = 65534
# The shell stops the server when its input ends, as it does even if the tests are killed. Once told, it does so by
# another signal.
_KEEPER = '"$@" </dev/null & read signal; kill -s "${signal:-QUIT}" $!; wait'


class Server:
    """`with Server() as server`, or `start()` and `close()`. Its data outlasts `stop()`."""

    def __init__(self, *options):
        self.programs = postgresql_folder() or pytest.skip("PostgreSQL is not installed")
        self.folder = Path(tempfile.mkdtemp(prefix="pg-"))  # a socket's path must be short
        self._options, self._keeper, self._numbers = (*_OPTIONS, *_FOREIGN_WAYS, *options), None, itertools.count(1)
        self._has_template = False
        self._as_owner = {"cwd": self.folder}
        if os.geteuid() == 0:  # which PostgreSQL refuses to be
            os.chown(self.folder, _NOBODY, _NOBODY)
            self._as_owner |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
        options = "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"
        made = subprocess.run([self.programs / "initdb", "data", *options], capture_output=True, **self._as_owner)
        assert made.returncode == 0, made.stderr

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.close()

    def start(self):
        settings = (word for each in self._options for word in ("-c", each))
        command = "sh", "-c", _KEEPER, "sh", self.programs / "postgres", "-D", "data", "-k", self.folder, *settings
        with (self.folder / "log").open("ab") as log:
            pipes = {"stdin": subprocess.PIPE, "stdout": log, "stderr": log}
            self._keeper = subprocess.Popen(command, start_new_session=True, **pipes, **self._as_owner)
        deadline = time.monotonic() + 60
        while psycopg.pq.PGconn.ping(self.url().encode()) != psycopg.pq.Ping.OK:
            assert time.monotonic() < deadline, (self.folder / "log").read_text()
            time.sleep(0.02)
        return self

    def stop(self, *, crash=False):
        """Open transactions are cut either way. After a crash, the next start replays the log."""
        if self._keeper:
            self._keeper.communicate((signal.SIGQUIT if crash else signal.SIGINT).name[3:].encode() + b"\n")
            self._keeper = None

    def restart(self, *, crash=False):
        self.stop(crash=crash)
        self.start()

    def close(self):
        self.stop(crash=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def url(self, name="postgres"):
        return f"postgresql://test@/{name}?host={self.folder}"

    def new_database(self, *, empty=False, options=""):
        """Its URL. It has govharvest's tables, unless it is to be `empty`."""
        name = f"workspace_{next(self._numbers)}"
        template = "template0" if empty else self._template()
        execute(self.url(), f"CREATE DATABASE {name} TEMPLATE {template} {options}")
        return self.url(name)

    def _template(self):
        if not self._has_template:
            try:
                execute(self.url(), f"CREATE DATABASE {_TEMPLATE} TEMPLATE template0 {_SORTS_AS_A_DICTIONARY}")
            except psycopg.Error:  # before version 15, or built without ICU
                execute(self.url(), f"CREATE DATABASE {_TEMPLATE}")
            with closing(Database(self.url(_TEMPLATE))) as database:
                database.migrate()
            self._has_template = True
        return _TEMPLATE


@cache
def shared_server():
    server = Server()
    atexit.register(server.close)
    return server.start()


def execute(url, statement, values=None):
    """The rows, if it gives any."""
    with psycopg.connect(url, autocommit=True) as session:
        cursor = session.execute(statement, values)
        return cursor.fetchall() if cursor.description else None
