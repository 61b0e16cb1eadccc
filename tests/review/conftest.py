import shutil
from dataclasses import dataclass

import pytest

from govharvest.demo import catalog, site
from tests.support.commands import InProcess
from tests.support.relocating import EVERYWHERE, on_postgresql
from tests.support.sites import serving


@dataclass
class Harbor:
    """The demo's site, harvested once and still served."""

    govharvest: InProcess
    site: object
    ids: dict  # by the last part of the head's address

    def __getitem__(self, name):
        return self.ids[name]

    def __call__(self, *arguments, **options):
        return self.govharvest(*arguments, "--workspace", self.govharvest.workspace, **options)

    def lines(self, *arguments):
        return self.govharvest.lines(*arguments, "--json", "--workspace", self.govharvest.workspace)

    def record(self, name):
        records = self("export", "--format", "mrk", "--status", "all").stdout.split("\n\n")
        return next(each for each in records if f"=001  {self[name]}" in each)


@pytest.fixture(scope="session")
def harbor_once(tmp_path_factory):
    govharvest = InProcess(tmp_path_factory.mktemp("harbor"))
    (govharvest.folder / "catalog.mrc").write_bytes(catalog.records())
    pages = {f"/{name}".removesuffix("index.html"): content for name, content in site.files().items()}
    del pages["/reports/ice-1978.pdf"]  # a scan, which is slow to read
    with serving(dict(pages)) as served:
        with on_postgresql(EVERYWHERE):  # the hook in tests/conftest.py does not see a session's fixtures
            govharvest.run(served.url, "--catalog", "catalog.mrc")
            ids = {name: line["id"] for name, line in govharvest.export().items()}
        yield Harbor(govharvest, served, ids), pages


@pytest.fixture
def harbor(harbor_once, tmp_path):
    """A copy of its own for each test."""
    first, pages = harbor_once
    first.site.pages.clear()
    first.site.pages.update(pages)
    shutil.copytree(first.govharvest.workspace, tmp_path / "workspace")
    return Harbor(InProcess(tmp_path), first.site, first.ids)
