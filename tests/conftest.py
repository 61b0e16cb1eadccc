import gc

import pytest

from engine.garbage import collect_less_often
from tests.support.commands import Govharvest, InProcess


def pytest_collection_finish():
    """By now all is imported, and every full collection would search it again."""
    gc.freeze()
    collect_less_often()


@pytest.fixture
def govharvest(tmp_path, request):
    return (InProcess if request.node.get_closest_marker("in_process") else Govharvest)(tmp_path)
