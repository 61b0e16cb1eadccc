"""`package` and `verify`, on one harvest of a web book."""

import gzip
import hashlib
import json
import shutil
import socket
from pathlib import Path
from types import SimpleNamespace

import bagit
import pytest

from govharvest.pipeline.packaging import jobs
from tests.support.commands import InProcess, write_files
from tests.support.damaging import flip, spoil, sql
from tests.support.sites import serving
from tests.support.web_book import TITLE, leaf, picture, web_book

pytestmark = pytest.mark.in_process

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
DAMAGED = 10


@pytest.fixture(scope="module")
def harvest(tmp_path_factory):
    command = InProcess(tmp_path_factory.mktemp("book"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        outside = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with serving(web_book(outside)) as site:
            command.run(site.url)
            ids = {line["format"]: line["id"] for line in command.export().values()}
            (line,) = command.lines("package", ids["html"], "-w", command.workspace, "-o", command.folder, "--json")
            found = {"book": ids["html"], "pdf": ids["pdf"], "line": line, "bag": Path(line["bag"])}
            yield SimpleNamespace(workspace=command.workspace, site=site, outside=outside, listener=listener, **found)


@pytest.fixture
def workspace(harvest, govharvest):
    return shutil.copytree(harvest.workspace, govharvest.workspace)


@pytest.fixture
def package(govharvest):
    place = "-w", govharvest.workspace, "-o", "bags", "--workers", "1", "--json"
    return lambda *arguments, status=0: govharvest.lines("package", *place, *arguments, status=status)


@pytest.fixture
def verify(govharvest):
    def findings(*bags, status=DAMAGED):
        *found, summary = govharvest.lines("verify", *(bags or ("-w", govharvest.workspace)), "--json", status=status)
        assert (summary["sound"], summary["faults"] + summary["notes"]) == (status == 0, len(found))
        return found

    return findings


def sources(bag):
    return json.loads((bag / "data/metadata/sources.json").read_text())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_bag_is_valid_and_holds_the_originals_and_the_exported_record(harvest, govharvest):
    bag, site = bagit.Bag(str(harvest.bag)), harvest.site
    bag.validate()
    assert (bag.version_info, bag.info["External-Identifier"]) == ((1, 0), harvest.book)
    files = {each["url"].removeprefix(site.url): each for each in sources(harvest.bag)["files"]}
    assert [each["role"] for each in files.values()][:5] == ["head", "part", "part", "part", "requisite"]
    assert {"/art/more.css", "/art/back.png", "/new.png", "/app.js", "/table.html"} < files.keys()
    for path, each in files.items():
        served = getattr(site.pages[path], "body", site.pages[path])
        served = served.encode() if isinstance(served, str) else served
        assert (harvest.bag / each["path"]).read_bytes() == served
        assert each["sha256"] == hashlib.sha256(served).hexdigest()
    govharvest("export", "-w", harvest.workspace, "--format", "marc", "--status", "all", "-o", "all.mrc")
    assert (harvest.bag / "data/metadata/record.mrc").read_bytes() in (govharvest.folder / "all.mrc").read_bytes()
    exported = govharvest("export", "-w", harvest.workspace, "--format", "marcxml", "--status", "all").stdout
    assert set((harvest.bag / "data/metadata/record.xml").read_text("utf-8").splitlines()) < set(exported.splitlines())


def test_what_is_lacking_is_listed_with_its_reason(harvest):
    lacking = {each["url"].rpartition("/")[2]: each["reason"] for each in harvest.line["missing_requisites"]}
    assert lacking == {
        **dict.fromkeys(("big.png", "pixel", "frame", "font.css"), "it was not fetched"),
        "lost.png": "the server answered 404 Not Found",
        "error.png": "its address gave a web page",
    }
    assert sources(harvest.bag)["missing_requisites"] == harvest.line["missing_requisites"]
    assert bagit.Bag(str(harvest.bag)).info["Incomplete"] in (harvest.bag / "data/index.html").read_text("utf-8")


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_copy_works_in_a_browser_and_calls_no_server(harvest):
    from playwright.sync_api import sync_playwright

    asked, complaints = len(harvest.site.requests), []
    quiet = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=quiet) as browser:
        tab = browser.new_page()
        tab.on("console", lambda message: complaints.append(message.text))
        tab.goto((harvest.bag / "data/index.html").as_uri())
        assert tab.inner_text("h1") == harvest.line["title"]
        tab.click("td a:text('Chapter 1')")
        tab.wait_for_load_state()
        widths = {"plain": 11, "twin": 12, "moved": 13, "set": 14, "lazy": 12}
        assert {name: tab.evaluate(f"document.images.{name}.naturalWidth") for name in widths} == widths
        style = tab.eval_on_selector("h1", "h => ['color', 'marginLeft'].map(name => getComputedStyle(h)[name])")
        assert style == ["rgb(1, 2, 3)", "7px"]
        assert (tab.title(), tab.is_visible("#off"), tab.frames[1].inner_text("h1")) == (
            "Chapter 1. Tides",
            True,
            "Table",
        )
        assert f"{harvest.site.url}/manual/one.html, made on 2" in tab.inner_text("[data-govharvest=banner]")
        assert tab.get_attribute("#away[data-govharvest=outside]", "href") == f"{harvest.site.url}/about"
        tab.click("#old")
        tab.wait_for_load_state()
        assert (tab.inner_text(":target"), tab.evaluate("document.images.based.naturalWidth")) == ("Баркас", 15)
        tab.click("text=About this copy")
        assert tab.url.endswith("/data/index.html")
    assert (complaints, len(harvest.site.requests)) == ([], asked)
    harvest.listener.setblocking(False)
    with pytest.raises(BlockingIOError):
        harvest.listener.accept()


@pytest.mark.sqlite
def test_publications_are_named_by_former_id_or_address_or_filtered(harvest, workspace, package, govharvest):
    former = "gh-" + "0" * 20
    columns = ", ".join(row[1] for row in sql(workspace, "PRAGMA table_info(publication)")[4:])
    copying = f"INSERT INTO publication SELECT ?, agency_id, 0, id, {columns} FROM publication WHERE id = ?"
    sql(workspace, copying, former, harvest.pdf)
    title = "Soundings\nPayload-Oxum: 1.1 <b>"
    sql(workspace, "UPDATE publication SET metadata = json_set(metadata, '$.title', ?)", title)
    package(former, "gh-" + "1" * 20, status=2)
    for wrong in ((), (former, "--all"), (former, "--verdict", "online"), (former, "-o", workspace / "warc")):
        package(*wrong, status=2)
    assert package("--all", "--verdict", "online") == []
    assert not (govharvest.folder / "bags").exists()
    (line,) = package(former, f"{harvest.site.url}/files/soundings.pdf", "--zip")
    shutil.unpack_archive(govharvest.folder / line["bag"], govharvest.folder)
    (bag := bagit.Bag(str(govharvest.folder / harvest.pdf))).validate()
    assert bag.info["External-Description"] == title.replace("\n", " ")
    assert sources(govharvest.folder / harvest.pdf)["former_ids"] == [former]
    assert {each["id"]: each["result"] for each in package("--all", "--zip")} == {
        harvest.pdf: "kept",
        harvest.book: "written",
    }


def test_nothing_is_overwritten_unasked_and_nothing_foreign_at_all(harvest, workspace, package, govharvest):
    bag = write_files(govharvest.folder / "bags" / harvest.pdf, {"thesis.txt": "mine"})
    assert package(harvest.pdf, "--replace", status=1)[0]["result"] == "in the way"
    assert contents(bag) == {bag / "thesis.txt": b"mine"}
    shutil.rmtree(bag)
    assert [package(harvest.pdf, *more)[0]["result"] for more in ((), (), ["--replace"])] == [
        "written",
        "kept",
        "replaced",
    ]
    before = contents(write_files(bag, {"data/notes.txt": "mine"}))
    assert "data/notes.txt" in package(harvest.pdf, "--replace", status=1)[0]["error"]
    assert contents(bag.parent) == before


def test_a_damaged_part_stops_its_bag_and_a_damaged_requisite_is_lacking(harvest, workspace, package, govharvest):
    spoil(workspace, "soundings.pdf")
    spoil(workspace, "more.css")
    lines = {each["id"]: each for each in package("--all", status=DAMAGED)}
    assert "soundings.pdf is damaged" in lines[harvest.pdf]["error"]
    assert lines[harvest.book]["missing_requisites"][-1]["reason"] == "its stored copy is damaged"
    (bag,) = (govharvest.folder / "bags").iterdir()
    bagit.Bag(str(bag)).validate()


def test_a_page_that_cannot_be_rewritten_costs_only_its_browsing_copy(harvest, workspace, package, govharvest):
    sql(workspace, "UPDATE payload SET size = ? WHERE url LIKE '%CON.html'", jobs.MOST_BYTES + 1)
    (line,) = package(harvest.book)
    assert "CON.html has no browsing copy: it is larger than" in line["incomplete"][-1]
    bag = govharvest.folder / line["bag"]
    assert sorted(bool(each["browsing_copy"]) for each in sources(bag)["files"][:4]) == [False, True, True, True]
    assert "has no browsing copy" in (bag / "data/browse/con_.html").read_text("utf-8")


@pytest.mark.postgresql
def test_a_saved_site_is_packaged_with_its_own_pictures(govharvest, package):
    cover = '<p>Harbor Survey Bureau. Technical Report HSB-TR-2021-7. March 2021.</p><img src="/art/a%20b.png">'
    files = {"manual/index.html": leaf(TITLE, cover), "art/a b.png": picture(5)}
    govharvest.run(write_files(govharvest.folder / "saved", files))
    (line,) = package("--all")
    assert 'src="../originals/a-b.png"' in (govharvest.folder / line["bag"] / "data/browse/index.html").read_text(
        "utf-8"
    )


def test_a_bag_is_verified_as_a_folder_or_a_zip_file(harvest, govharvest, verify):
    bag = shutil.copytree(harvest.bag, govharvest.folder / "bag")
    theirs = write_files(govharvest.folder / "theirs", {"año 1.txt": "text"})
    bagit.make_bag(str(theirs), checksums=["md5"])
    assert verify(bag, shutil.make_archive(str(bag), "zip", govharvest.folder, "bag"), theirs, status=0) == []
    flip(bag / "data/originals/new.png", 30)
    flip(bag / "bag-info.txt", 30)
    (bag / "data/index.html").rename(bag / "data/start.html")
    assert {Path(each["where"]).name: each["problem"] for each in verify(bag)} == {
        **dict.fromkeys(("new.png", "bag-info.txt"), "it has changed"),
        "index.html": "it is missing",
        "start.html": "it is not listed in manifest-sha512.txt",
    }
    assert "cannot be read as a bag" in verify(bag / "bagit.txt")[0]["problem"]
    assert "is no bag, but holds some" in govharvest.error("verify", govharvest.folder, status=2)


def test_tails_and_stray_files_are_no_damage_and_nothing_is_changed(workspace, verify):
    assert verify(status=0) == []
    with min(workspace.glob("warc/*")).open("ab") as file:
        file.write(gzip.compress(b"WARC/1.1\r\n")[:15])
    before = contents(write_files(workspace, {"warc/notes.txt": "mine"}))
    assert [each["kind"] for each in verify(status=0)] == ["note", "note"]
    assert contents(workspace) == before


@pytest.mark.postgresql
def test_each_fault_is_placed_and_names_what_it_touches(harvest, workspace, verify, govharvest):
    places = {spoil(workspace, "soundings.pdf"): harvest.pdf, spoil(workspace, "Chart.png"): harvest.book}
    found = verify()
    assert {(each["where"], each["start"]): each["publications"] for each in found} == {
        place: [each] for place, each in places.items()
    }
    assert [url.rpartition("/")[2] for each in found for url in each["addresses"]] == ["soundings.pdf", "Chart.png"]
    assert f"  publication {harvest.pdf}" in govharvest("verify", "-w", workspace, status=DAMAGED).stdout


@pytest.mark.parametrize(
    ("harm", "problem"),
    [
        (Path.unlink, "it is missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:2000]), "it is cut off"),
        (lambda path: path.write_bytes(gzip.compress(b"other\n\n")), "something that is no WARC record stands in it"),
    ],
)
def test_a_lost_file_is_one_fault(harvest, workspace, verify, harm, problem):
    harm(min(workspace.glob("warc/*")))
    (fault,) = verify()
    assert (fault["problem"], fault["publications"]) == (problem, sorted([harvest.book, harvest.pdf]))


def test_a_crawl_heals_a_body_once_its_damaged_file_is_moved_away(harvest, workspace, verify, package, govharvest):
    name, _ = spoil(workspace, "soundings.pdf")
    (workspace / name).unlink()
    govharvest.run(harvest.site.url)
    assert package(harvest.pdf)[0]["result"] == "written"
    assert [(each["where"], each["publications"]) for each in verify()] == [(name, [])]


@pytest.mark.sqlite
def test_a_ruined_database_does_not_stop_the_check(workspace, verify):
    name, _ = spoil(workspace, "soundings.pdf")
    garbled = (workspace / "workspace.sqlite").read_bytes().replace(b"CREATE TABLE link", b"CREATE \xffABLE link")
    for ruin in (garbled, b"rubbish" * 1000, b""):
        (workspace / "workspace.sqlite").write_bytes(ruin)
        assert {each["where"] for each in verify()} == {"workspace.sqlite", name}


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_an_earlier_format_is_verified_as_it_is(govharvest, verify, version):
    shutil.unpack_archive(Path(__file__).parent / "workspaces" / f"format-{version}.zip", govharvest.workspace)
    assert [each for each in verify(status=0) if each["kind"] == "fault"] == []
    min(govharvest.workspace.glob("warc/*")).unlink()
    assert verify()[0]["publications"]
    assert sql(govharvest.workspace, "SELECT * FROM workspace") == [(version,)]


def test_the_other_stores_are_verified(govharvest, verify):
    workspace = govharvest.workspace
    shutil.unpack_archive(Path(__file__).parent / "workspaces/format-4.zip", workspace)
    flip(min(workspace.glob("labelled/*")), 10)
    ((chunk,),) = sql(workspace, "SELECT content FROM batch_chunk")
    sql(workspace, "UPDATE batch_chunk SET content = ?", chunk[:90] + bytes([chunk[90] ^ 1]) + chunk[91:])
    sql(workspace, "UPDATE link SET file_id = -file_id")
    flip(workspace / "catalog.sqlite", 16384)
    (workspace / "govharvest.toml").write_text("[crawl")
    assert {each["part"] for each in verify() if each["kind"] == "fault"} == {
        "labelled",
        "batch",
        "database",
        "catalog",
        "settings",
    }
