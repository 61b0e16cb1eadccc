"""A site that keeps its address for all of a module's tests, so that their first run is made once and copied."""

import shutil
from dataclasses import dataclass, field

import pytest

from tests.support.commands import InProcess
from tests.support.relocating import EVERYWHERE, on_postgresql
from tests.support.sites import Site, serving


def _run(govharvest, site):
    govharvest.run(site.url)


@dataclass
class LastingSite(Site):
    first_pages: dict
    folders: pytest.TempPathFactory
    made: dict = field(default_factory=dict)

    def reset(self):
        self.pages.clear()
        self.pages.update(self.first_pages)
        self.requests.clear()

    def first_run(self, govharvest, steps=_run):
        """As if `steps` had been taken in this test. They must leave the pages as they find them."""
        assert (self.pages, self.requests) == (self.first_pages, [])
        if steps not in self.made:
            with on_postgresql(EVERYWHERE):  # whichever test comes first
                steps(first := InProcess(self.folders.mktemp("first")), self)
            self.made[steps] = first.workspace, list(self.requests)
        workspace, self.requests[:] = self.made[steps]
        shutil.copytree(workspace, govharvest.workspace)


def site_fixtures(pages):
    """For a module to name `lasting_site, site`. `pages` is a function that gives them."""

    @pytest.fixture(scope="module")
    def lasting_site(tmp_path_factory):
        with serving({}) as served:
            yield LastingSite(served.url, served.pages, served.requests, pages(), tmp_path_factory)

    @pytest.fixture
    def site(lasting_site):
        lasting_site.reset()
        return lasting_site

    return lasting_site, site
