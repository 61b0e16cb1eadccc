"""Folders and archives, bad files, and sources that cannot be had."""

import socket
import zipfile

import pymarc
import pytest

from tests.support.commands import InProcess, write_files
from tests.support.pdfs import encrypted, make_report, scanned
from tests.support.sites import Reply, page, serving

pytestmark = pytest.mark.in_process

REPORT = make_report("Silt in the Lower Channel")


def test_each_bad_file_is_one_result_with_its_reason(govharvest):
    bad = {
        "empty.pdf": (b"", "failed", "empty"),
        "truncated.pdf": (REPORT[: len(REPORT) // 2], "failed", "truncated"),
        "encrypted.pdf": (encrypted(REPORT), "failed", "encrypted"),
        "damaged.pdf": (b"%PDF-1.4\nnothing here\n%%EOF", "failed", "damaged"),
        "error-page.pdf": (page("Page not found"), "failed", "labelled as a PDF, but it is a web page"),
        "noise.pdf": (bytes(range(256)) * 8, "failed", "labelled as a PDF"),
        "logo.pdf": (b"GIF89a", "failed", "labelled as a PDF, but it is a picture"),
        "letter.wpd": (b"\xffWPC Dear reader", "unsupported", "WordPerfect"),
        "logo.gif": (b"GIF89a", "skipped", "picture"),
        "site.css": (b"body { margin: 0 }", "skipped", "style sheet"),
    }
    files = {name: content for name, (content, _, _) in bad.items()} | {"really-a-pdf.html": REPORT}
    folder = write_files(govharvest.folder / "files", files)
    shown = govharvest(*govharvest.run_arguments(folder)).stdout
    found = govharvest.files()
    for name, (_, outcome, reason) in bad.items():
        assert found[name]["outcome"] == outcome
        assert reason in found[name]["reason"]
        assert (f"{name}: {found[name]['reason']}" in shown) == (outcome != "skipped")
    assert set(govharvest.export()) == {"really-a-pdf.html"}
    assert govharvest.run(folder)["documents_read"] == 0


def test_a_file_that_runs_out_of_time_is_tried_again(govharvest):
    slow = scanned(make_report("Ice at Gull Point"), pages=5)
    folder = write_files(govharvest.folder / "files", {"slow.pdf": slow})
    govharvest.configure("[reading]\nseconds_per_file = 1\n")
    (problem,) = govharvest.run(folder)["problems"]
    assert "longer than the limit of 1 second" in problem["reason"]
    govharvest.configure("")
    assert govharvest.run("--no-fetch")["publications"] == 1


def test_without_tesseract_it_says_what_it_could_not_read_and_reads_it_later(govharvest):
    folder = write_files(
        govharvest.folder / "files", {"text.pdf": REPORT, "scan.pdf": scanned(make_report("Ice at Gull Point"), 2)}
    )
    govharvest.configure('[reading]\ntesseract = "no-such-program"\n')
    shown = govharvest(*govharvest.run_arguments(folder)).stdout
    assert "scan.pdf: it needs OCR" in shown
    assert "Install Tesseract" in shown
    assert set(govharvest.export()) == {"text.pdf"}
    govharvest.configure("")
    assert govharvest.run(folder)["documents_read"] == 1
    assert govharvest.export()["scan.pdf"]["title"] == "Ice at Gull Point"


def test_a_folder_around_its_workspace_gives_records_with_no_local_path(govharvest):
    write_files(govharvest.folder, {"señal #1 100%.pdf": REPORT, "old/ice.pdf": make_report("Ice at Gull Point")})
    assert govharvest.run(".")["addresses"] == 2
    (govharvest.folder / "old/ice.pdf").unlink()
    assert govharvest.run(".")["changes"] == {"new": 0, "same": 1, "revised": 0, "moved": 0, "vanished": 1}
    govharvest("export", "--workspace", govharvest.workspace, "--format", "marc", "--output", "out.mrc")
    content = (govharvest.folder / "out.mrc").read_bytes()
    assert [record.get("856") for record in pymarc.MARCReader(content)] == [None, None]
    assert b"file:" not in content


def test_a_warc_and_a_wacz_give_what_the_crawl_gave(govharvest, tmp_path_factory):
    with serving({"/": page("Reports", links={"/silt.pdf": "PDF"}), "/silt.pdf": REPORT}) as site:
        govharvest.run(site.url)
    (warc,) = (govharvest.workspace / "warc").iterdir()
    with zipfile.ZipFile(govharvest.folder / "crawl.wacz", "w") as package:
        package.write(warc, "archive/data.warc.gz")
        package.writestr("datapackage.json", "{}")
    crawled = govharvest.export()["silt.pdf"]
    for source in (warc, govharvest.folder / "crawl.wacz"):
        importer = InProcess(tmp_path_factory.mktemp("import"))
        importer.run(source)
        imported = importer.export()["silt.pdf"]
        assert {**imported, "files": None} == {**crawled, "files": None}


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ({"/": Reply("Keep out", 403)}, "403"),
        ({}, "404"),
        ({"/robots.txt": "User-agent: *\nDisallow: /\n", "/": page("Home")}, "robots.txt"),
        ({"/": Reply("", 302, {"Location": "/a"}), "/a": Reply("", 302, {"Location": "/"})}, "redirects"),
    ],
)
def test_a_start_address_that_cannot_be_had_is_an_error(govharvest, pages, cause):
    with serving(pages) as site:
        done = govharvest(*govharvest.run_arguments(site.url), status=4)
    assert done.stdout == ""
    assert f"The start address {site.url}/ could not be fetched" in done.stderr
    assert cause in done.stderr.splitlines()[-1]


def test_one_unreachable_start_address_is_an_error_but_the_other_is_harvested(govharvest):
    with socket.socket() as deaf, serving({"/silt.pdf": REPORT}) as site:
        deaf.bind(("127.0.0.1", 0))
        summary = govharvest.run(f"http://127.0.0.1:{deaf.getsockname()[1]}/", f"{site.url}/silt.pdf", status=4)
    assert summary["publications"] == 1
    assert "refused" in summary["errors"][0]


@pytest.mark.parametrize(
    ("source", "status", "complaint"),
    [
        ("www.hsb-example.gov/reports", 2, "write https://www.hsb-example.gov/reports"),
        ("gopher://agency.example/", 2, "needs http://, https:// or ftp://"),
        ("missing", 4, "no file or folder"),
        ("empty.warc", 4, "named as a web archive"),
    ],
)
def test_a_wrong_source_is_refused_before_a_workspace_is_made(govharvest, source, status, complaint):
    (govharvest.folder / "empty.warc").touch()
    assert complaint in govharvest.error(*govharvest.run_arguments(source), status=status)
    assert not govharvest.workspace.exists()


def test_an_empty_folder_is_an_error(govharvest):
    (govharvest.folder / "nothing").mkdir()
    assert "holds no files" in govharvest.error(*govharvest.run_arguments("nothing"), status=4)
