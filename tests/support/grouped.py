"""The `groups` commands on a site with a manual."""

import pytest

from tests.support.first_runs import site_fixtures
from tests.support.manuals import manual_site

WHOLE = ["front.pdf", "tides.pdf", "buoys.pdf", "fog.pdf", "ice.pdf"]
lasting_site, site = site_fixtures(manual_site)


@pytest.fixture
def groups(govharvest, site):
    """Gives a command of `groups`, in which a path stands for its address on the site."""

    def give(*arguments, status=0, words=False):
        given = [site.url + each if str(each).startswith(("/manual", "/reports")) else each for each in arguments]
        command = "groups", *given, "--workspace", govharvest.workspace
        if status:
            return govharvest.error(*command, status=status)
        return govharvest(*command).stdout if words else govharvest.lines(*command, "--json")

    return give


def files_of(line):
    return [file["url"].rpartition("/")[2] for file in line["files"]]


def shape(govharvest):
    return sorted(files_of(line) for line in govharvest.export().values() if line["change"] != "vanished")
