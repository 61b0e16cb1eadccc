"""A command in a process of its own that can be killed, and that starts in a moment, from the fork server."""

import itertools
import os
import signal
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Engine, event

from engine.confinement import confine
from tests.support.children import quick_children, quick_context


class Background:
    def __init__(self, folder, arguments, dies_at_commit):
        descriptor, self._log = tempfile.mkstemp(dir=folder, suffix=".log")
        os.close(descriptor)
        given = folder, list(map(str, arguments)), self._log, dies_at_commit
        self._process = quick_context().Process(target=_execute, args=given)
        self._process.start()
        self.pid = self._process.pid

    @property
    def said(self):
        return Path(self._log).read_text()

    @property
    def is_alive(self):
        return self._process.is_alive()

    def wait(self):
        """Its exit status. The limit is only there so that a failure ends."""
        self._process.join(180)
        assert not self.is_alive, self.said
        assert "Traceback" not in self.said
        assert "Unexpected" not in self.said, self.said
        return self._process.exitcode

    def kill(self):
        self._process.kill()
        self._process.join()


@contextmanager
def in_background(folder, *arguments, dies_at_commit=None):
    """With `dies_at_commit`, it gets kill -9 as it is about to commit that many changes to the database."""
    started = Background(folder, arguments, dies_at_commit)
    try:
        yield started
    finally:
        started.kill()


def _execute(folder, arguments, log, dies_at_commit):
    from govharvest.cli import main

    confine()
    os.chdir(folder)
    descriptor = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    commits = itertools.count(1)

    @event.listens_for(Engine, "commit")
    def count(connection):
        if connection.get_execution_options().get("writes") and next(commits) == dies_at_commit:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.argv[1:] = arguments
    with quick_children():
        main()


def start_quickly(log, *arguments, **environment):
    """Its standard error goes to the file `log`."""
    process = quick_context().Process(target=_run, args=(log, list(map(str, arguments)), environment))
    process.start()
    return process


def _run(log, arguments, environment):
    from govharvest.cli import main

    os.environ.update(environment)
    sys.argv[1:], sys.stderr = arguments, log.open("w", encoding="utf-8")
    main()
