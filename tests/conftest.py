import pytest

from tests.support.commands import Govharvest, InProcess


@pytest.fixture
def govharvest(tmp_path, request):
    return (InProcess if request.node.get_closest_marker("in_process") else Govharvest)(tmp_path)
