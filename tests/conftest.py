import gc

import pytest

from engine.garbage import collect_less_often
from tests.support.commands import Govharvest, InProcess
from tests.support.postgres import shared_server
from tests.support.relocating import EVERYWHERE, on_postgresql


def pytest_configure(config):
    config.addinivalue_line("markers", "postgresql: its workspaces are on PostgreSQL")
    config.addinivalue_line("markers", "sqlite: it is tied to SQLite's file, and is skipped in a run on PostgreSQL")


def pytest_runtest_setup(item):
    if EVERYWHERE and item.get_closest_marker("sqlite"):
        pytest.skip("it is tied to SQLite's file")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    with _as_marked(item):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(request):
    """One that tests share goes by the marks of their module, whichever test comes first."""
    with _as_marked(request.node):
        return (yield)


def _as_marked(node):
    is_wanted = EVERYWHERE or node.get_closest_marker("postgresql")
    return on_postgresql(is_wanted and not node.get_closest_marker("sqlite"))


def pytest_collection_finish():
    """By now all is imported, and every full collection would search it again."""
    gc.freeze()
    collect_less_often()


@pytest.fixture(scope="session")
def postgres():
    """Other tests use it too. To restart a server, start a `Server` of your own."""
    return shared_server()


@pytest.fixture
def database_url(postgres):
    """Of a new database that has the tables, and no rows."""
    return postgres.new_database()


@pytest.fixture
def govharvest(tmp_path, request):
    return (InProcess if request.node.get_closest_marker("in_process") else Govharvest)(tmp_path)
