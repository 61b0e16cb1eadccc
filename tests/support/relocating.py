"""Putting every workspace that a test uses on PostgreSQL, without the test's knowing.

That is done for tests marked `postgresql`; and, with GOVHARVEST_TEST_DATABASE=postgresql, for all not marked `sqlite`.
Whenever a workspace is about to be opened, its settings are made to name a database of its own.
"""

import os
import re
from contextlib import closing, contextmanager
from threading import Lock

from govharvest.workspace import folder, settings
from govharvest.workspace.copying.tables import copy_tables
from govharvest.workspace.database import Database
from govharvest.workspace.settings_file import write_template
from tests.support.postgres import shared_server

EVERYWHERE = os.environ.get("GOVHARVEST_TEST_DATABASE") == "postgresql"
_URL = re.compile(rb'^(?:database\.)?url = "(postgresql://.*)"', re.MULTILINE)
_CREATING = ("run", "init", "load", "fetch", "import", "demo")
_check_is_workspace = folder.check_is_workspace
_wanted, _one_at_a_time = [False], Lock()
_urls = {}  # by the workspace's folder


@contextmanager
def on_postgresql(wanted=True):
    folder.check_is_workspace = _relocate_and_check  # for good, since modules that are imported meanwhile keep it
    _wanted.append(wanted)
    try:
        yield
    finally:
        _wanted.pop()


def before_a_process(place, arguments):
    if _wanted[-1] and "--workspace" in arguments[:-1]:
        root = place / arguments[arguments.index("--workspace") + 1]
        _relocate(root, create=any(each in _CREATING for each in arguments[:2]))


def url_of(root):
    """None for a workspace on SQLite."""
    if _wanted[-1]:
        _relocate(root, create=False)
    return _named_in(root)


def _relocate_and_check(root, *, create=False):
    if _wanted[-1] and not root.name.startswith("govharvest-survey-"):  # a survey's scratch workspace is always a file
        _relocate(root, create=create)
    _check_is_workspace(root, create=create)


def _relocate(root, *, create):
    with _one_at_a_time:
        _give_its_own_database(root.resolve(), create)


def _give_its_own_database(root, create):
    named, file = _named_in(root), root / folder.DATABASE_NAME
    if named and (named == _urls.get(root) or named not in _urls.values()):
        return
    if named:  # the folder is a copy
        _urls[root] = _copied(named)
    elif file.exists():
        _urls[root] = _copied(file)
        file.unlink()
    elif create and root not in _urls and not root.is_file():
        _urls[root] = shared_server().new_database()
    if root in _urls:
        _name(root, _urls[root], named)


def _named_in(root):
    path = root / settings.FILE_NAME
    return found[1].decode() if path.exists() and (found := _URL.search(path.read_bytes())) else None


def _copied(address):
    with closing(Database(address)) as source, closing(Database(url := shared_server().new_database())) as target:
        if not source.is_current():
            source.migrate()
        with source.reading() as reading, target.writing() as writing:
            copy_tables(reading, writing, lambda *_: None)
    return url


def _name(root, url, earlier):
    root.mkdir(parents=True, exist_ok=True)
    if not (path := root / settings.FILE_NAME).exists():
        write_template(path)
    text, line = path.read_bytes(), f'url = "{url}"\n'.encode()
    if earlier:
        path.write_bytes(text.replace(earlier.encode(), url.encode()))
    elif b"[database]\n" in text:
        path.write_bytes(text.replace(b"[database]\n", b"[database]\n" + line))
    else:
        path.write_bytes(text + b"\n[database]\n" + line)
