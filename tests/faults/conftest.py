import os
import random

import pytest

from tests.support.commands import InProcess
from tests.support.three_hosts import load_catalog, results, three_hosts

# Each test of a fault runs once for each seed, as in GOVHARVEST_TEST_SEEDS=1-50.
_FIRST, _, _LAST = os.environ.get("GOVHARVEST_TEST_SEEDS", "1").partition("-")


@pytest.fixture(params=range(int(_FIRST), int(_LAST or _FIRST) + 1))
def chance(request):
    return random.Random(f"{request.node.originalname} {request.param}")


@pytest.fixture(scope="session")
def _undisturbed(tmp_path_factory):
    with three_hosts() as hosts:
        govharvest = InProcess(tmp_path_factory.mktemp("undisturbed"))
        load_catalog(govharvest)
        govharvest.run(*hosts.seeds)
        expected = results(govharvest)
        assert {line["verdict"] for line in expected[0]} >= {"online", "unreported"}
        assert any(len(line["files"]) > 3 for line in expected[0])
        yield hosts, expected, hosts.requests


@pytest.fixture
def hosts(_undisturbed):
    _undisturbed[0].reset()
    return _undisturbed[0]


@pytest.fixture
def usual_requests(_undisturbed):
    return _undisturbed[2]


@pytest.fixture
def check_as_undisturbed(_undisturbed):
    def check(govharvest):
        assert results(govharvest) == _undisturbed[1]
        status, found, _ = govharvest.execute("verify", "--workspace", govharvest.workspace)
        assert status == 0, found

    return check
