"""`wacz`: a package of real crawls, and what a fresh workspace makes of it."""

import errno
import gzip
import json
import zipfile
from itertools import count

import pytest

from crawler.archiving import wacz
from govharvest.workspace.folder import open_workspace
from tests.support.commands import AGENCY, InProcess, write_files
from tests.support.pdfs import make_report
from tests.support.sites import Reply, page, serving

pytestmark = pytest.mark.in_process

SILT = make_report("Silt in the Lower Channel", number="HSB-TR-2021-01")
FOG = make_report("Fog Signals of the Coast", number="HSB-TR-2021-02")
OTHER = "Lighthouse Service"


@pytest.fixture
def site():
    home = page("Publications", links=dict.fromkeys(["/silt.pdf", "/fog.pdf"], "PDF"))
    pages = {
        "/": Reply(status=301, headers={"Location": "/home"}),
        "/home": Reply(gzip.compress(home.encode()), headers={"Content-Encoding": "gzip"}),
        "/silt.pdf": SILT,
        "/fog.pdf": FOG,
    }
    with serving(pages) as served:
        yield served


def arguments(govharvest, *options, output="out.wacz"):
    return "wacz", "--workspace", govharvest.workspace, "--output", output, *options


def pack(govharvest, *options):
    (line,) = govharvest.lines(*arguments(govharvest, "--json", *options))
    return line


def imported(govharvest):
    fresh = InProcess(govharvest.folder / "fresh")
    fresh.folder.mkdir()
    fresh.run(govharvest.folder / "out.wacz")
    return fresh


def publications(govharvest):
    return {name: (line["id"], line["head"], line["title"]) for name, line in govharvest.export().items()}


def test_two_crawls_come_back_as_the_same_publications(govharvest, site):
    govharvest.run(site.url)
    govharvest.run(site.url)
    line = pack(govharvest)
    assert (line["warc_files"], line["captures"], line["revisits_without_original"]) == (2, 12, 0)
    with zipfile.ZipFile(govharvest.folder / "out.wacz") as package:
        _, *pages = map(json.loads, package.read("pages/pages.jsonl").splitlines())
    assert {each["url"].removeprefix(site.url): each["title"] for each in pages} == {
        "/": "Publications",
        "/silt.pdf": "Silt in the Lower Channel",
        "/fog.pdf": "Fog Signals of the Coast",
    }
    assert publications(imported(govharvest)) == publications(govharvest)


@pytest.mark.postgresql
def test_bodies_first_stored_for_another_agency_or_from_a_folder(govharvest, site):
    with serving({"/": page("Lights", links={"/theirs.pdf": "PDF"}), "/theirs.pdf": SILT}) as other:
        govharvest.run(other.url, agency=OTHER)
    govharvest.run(write_files(govharvest.folder / "private", {"fog.pdf": FOG}))
    govharvest.run(site.url)
    line = pack(govharvest, "--agency", AGENCY)
    assert (line["borrowed_records"], line["local_records_left_out"], line["revisits_without_original"]) == (1, 1, 0)
    fresh = imported(govharvest)
    assert "theirs.pdf" not in fresh.files()
    assert fresh.export()["silt.pdf"]["id"] == govharvest.export("--agency", AGENCY)["silt.pdf"]["id"]
    assert len(fresh.export()) == 2
    assert pack(govharvest)["borrowed_records"] == 0


def test_one_archive_imported_for_two_agencies(govharvest, site):
    govharvest.run(site.url)
    pack(govharvest)
    fresh = imported(govharvest)
    fresh.run(govharvest.folder / "out.wacz", agency=OTHER)
    assert pack(fresh, "--agency", OTHER)["borrowed_records"] == 3


def test_a_running_crawl_holds_nothing_up(govharvest, site):
    govharvest.run(site.url)
    (path,) = govharvest.workspace.glob("warc/*.warc.gz")
    committed = path.read_bytes()
    path.write_bytes(committed + committed[:50])
    with open_workspace(govharvest.workspace) as opened, opened.working_on(1, AGENCY), opened.database.writing():
        assert "Wrote 6 captures and 3 listed pages to out.wacz" in govharvest(*arguments(govharvest)).stdout
    with zipfile.ZipFile(govharvest.folder / "out.wacz") as package:
        assert package.read(f"archive/{path.name}") == committed


def test_a_failure_is_one_sentence_and_leaves_the_earlier_package(govharvest, site, monkeypatch):
    def error(output="out.wacz", status=1):
        return govharvest.error(*arguments(govharvest, output=output), status=status)

    def fill_the_disk(*_):
        yield b"a beginning"
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill_the_index(package, pages):
        package._scratch.execute("PRAGMA max_page_count = 20")
        package._scratch.executemany("INSERT INTO page VALUES (?, '')", ((n,) for n in count()))

    (govharvest.folder / "out.wacz").write_text("earlier")
    govharvest.run(write_files(govharvest.folder / "private", {"fog.pdf": FOG}))
    assert "holds nothing from the web" in error()
    govharvest.run(site.url)
    assert "belongs to the workspace" in error("workspace/warc/out.wacz", status=2)
    assert "must end in .wacz" in error("workspace/workspace.sqlite-wal", status=2)
    for name, failing in [("_index_blocks", fill_the_disk), ("list_pages", fill_the_index)]:
        with monkeypatch.context() as patch:
            patch.setattr(wacz.Package, name, failing)
            assert "out.wacz cannot be written, since its disk is full" in error()
    path = max(govharvest.workspace.glob("warc/*.warc.gz"))
    path.write_bytes(bytes(path.stat().st_size))
    assert f"{path.name} cannot be read, because its compressed data are damaged" in error()
    path.unlink()
    assert f"{path.name} is missing" in error()
    assert {each.name for each in govharvest.folder.iterdir()} == {"out.wacz", "private", "workspace"}
    assert (govharvest.folder / "out.wacz").read_text() == "earlier"
