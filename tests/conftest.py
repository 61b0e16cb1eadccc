import pytest

from tests.support.commands import Govharvest


@pytest.fixture
def govharvest(tmp_path):
    return Govharvest(tmp_path)
