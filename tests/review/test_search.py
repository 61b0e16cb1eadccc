"""Search over text and entities: the command, its index, the pages and the API."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from engine.entities.model import Algorithm, Figure, Header, Mention, Reference, Table
from engine.extractors.outcomes import Outcome, pack
from govharvest.errors import WrongCall
from govharvest.reports import following
from govharvest.reports.search import filling, finding, passages, terms
from govharvest.workspace.folder import open_workspace
from tests.support.children import quick_children
from tests.support.commands import InProcess
from tests.support.desk import served
from tests.support.extracted import store, store_loose, text

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def shelf_once(tmp_path_factory):
    root = tmp_path_factory.mktemp("shelf") / "workspace"
    figure = Figure("Figure 2", "A heron at the gauge", 4, image="figure-2.png", mentions=(Mention("It fishes.", 3),))
    store_loose(
        root,
        "wells.pdf",
        "Well Board",
        header=Header("Herons and wells", authors=("Inés Muñoz",)),
        sections=text("Tide gauges record sedimentation.", f"A heron {SCRIPT} \x02near.", heading="Methods", page=3),
        references=[Reference("Fictive, G. Salt. EPA/600/R-16/991.", "7", 9)],
        figures=Outcome("done", packed=pack([figure]), files={"figure-2.png": b"\x89PNG"}),
        tables=[Table("Table 1", "Counts", 5, cells=(("=SUM(A1)", "plover"),))],
        algorithms=[Algorithm("Algorithm 1", "Sounding", 6, lines=("while afloat",))],
        birds=[{"label": "Ardea", "page": 8, "seen": ["grey heron", 3]}],
        reading={"text": "hidden"},
    )
    failed = Outcome("failed", "it took longer than 60 seconds")
    store_loose(root, "clay.pdf", sections=text("The gauge of the tide lies in blue clay."), figures=failed)
    return root


@pytest.fixture
def shelf(shelf_once, tmp_path):
    shutil.copytree(shelf_once, tmp_path / "workspace")
    return InProcess(tmp_path)


def hits(govharvest, *arguments):
    return govharvest.lines("search", "-w", govharvest.workspace, "--json", *arguments)


def places(govharvest, *arguments):
    return {f"{each['document']['path'][:-4]} {each['kind']}" for each in hits(govharvest, *arguments)}


def test_what_can_be_typed(shelf):
    for arguments, expected in [
        (["GAUGE", "tides"], {"wells text", "clay text"}),
        (["tide gauges"], {"wells text"}),
        (['"tide gauge"'], set()),
        (["sedimenta*"], {"wells text"}),
        (["tide", "--without", "blue clay"], {"wells text"}),
        (["tide -clay"], {"wells text"}),
        (["ines", "MUN\u0303OZ"], {"wells header"}),
        (["epa/600/r–16/991"], {"wells references"}),
        (["EPA/600/R-16/99"], set()),
        (["plover", "OR", "afloat"], set()),
        (["afloat"], {"wells algorithms"}),
        (["text:plover"], set()),
        (["hidden"], set()),
        (["heron", "--in", "figures", "--in", "birds"], {"wells figures", "wells birds"}),
        (["tide", "--agency", "well board"], {"wells text"}),
    ]:
        assert places(shelf, *arguments) == expected, arguments
    for arguments, words in [
        (["--", "-clay"], "besides those to leave out"),
        (["a*"], "at least 2 letters"),
        (["x"] * 31, "up to 30 words"),
        (["x" * 501], "up to 500 characters"),
        (["x", "--in", "maps"], "algorithms, birds"),
        (["x", "--agency", "NASA"], "it has Well Board"),
    ]:
        assert words in shelf.error("search", "-w", shelf.workspace, *arguments, status=2)


def test_a_hit_says_where_it_is(shelf):
    found = {each["kind"]: each for each in hits(shelf, "heron")}
    assert next(iter(found)) == "header"
    assert [[found[kind][key] for key in ("label", "section", "page")] for kind in ("text", "figures", "birds")] == [
        [None, "Methods", 3],
        ["Figure 2", None, 4],
        ["Ardea", None, 8],
    ]
    assert [found["text"]["snippet"][start:end] for start, end in found["text"]["marks"]] == ["heron"]
    told = shelf("search", "heron", "--in", "figures", "-w", shelf.workspace)
    assert "A *heron* at the gauge" in told.stdout and "no result for 1 document" in told.stderr


@seed(5)
@settings(max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from([*'"“*-^:(){}+\0\ud800\u0301_ ', "tide", "NEAR", "NOT", "é", "海"])).map("".join))
def test_nothing_that_is_typed_is_syntax(typed):
    with closing(sqlite3.connect(":memory:")) as index, suppress(WrongCall):
        index.execute("CREATE VIRTUAL TABLE passage USING fts5(text)")
        index.execute("INSERT INTO passage VALUES ('something else')")
        assert not index.execute("SELECT 1 FROM passage WHERE passage MATCH ?", [terms.expression(typed)]).fetchall()


def test_a_long_passage_is_cut_without_losing_a_phrase():
    words = [f"w{n}" for n in range(3000)]
    cut = [each.text for each in passages.passages_of("notes", {"all": " ".join(words), "run": "x" * 9000})]
    assert max(map(len, cut)) <= 4500
    assert all(any(" ".join(words[n : n + 9]) in each for each in cut) for n in range(0, 3000, 7))


@pytest.mark.sqlite
def test_the_index_follows_changes_backups_and_damage(shelf):
    root = shelf.workspace
    shutil.copy(root / "workspace.sqlite", backup := shelf.folder / "backup")
    sha256 = store_loose(root, "clay.pdf", sections=text("Now it is marl."))
    assert (places(shelf, "marl"), places(shelf, "clay")) == ({"clay text"}, set())
    shutil.copy(backup, root / "workspace.sqlite")
    store_loose(root, "loam.pdf", sections=text("Loam."))  # under the id that the marl had
    assert [places(shelf, word) for word in ("marl", "clay", "loam")] == [set(), {"clay text"}, {"loam text"}]
    (root / "search.sqlite").write_bytes(b"no database" * 1000)
    store(root, sha256, sections=Outcome("done", packed=b"torn"))
    told = shelf("search", "tide", "-w", root)
    assert "wells.pdf" in told.stdout and "1 stored result could not be read" in told.stderr
    shelf("entities", "--forget", root / "wells.pdf", "-w", root)
    assert places(shelf, "tide") == set()


def test_indexing_may_stop_anywhere_and_be_shared(shelf, monkeypatch):
    monkeypatch.setattr(following, "_AT_A_TIME", 1)
    with open_workspace(shelf.workspace) as workspace:
        total = filling.behind_by(workspace)
        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
            patched.setattr(filling, "passages_of", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
            list(filling.steps(workspace))
        with ThreadPoolExecutor(3) as threads:
            assert sum(threads.map(lambda _: sum(filling.steps(workspace)), range(3))) == total == 9
        assert finding.search(workspace, "heron")["total"] == 4


def test_the_pages_escape_page_and_download(shelf, monkeypatch):
    monkeypatch.setattr("govharvest.review.pages.search._PAGE", 3)
    with served(shelf.workspace) as client:
        first, second = (client.get("/search", params={"q": "heron", "page": n}).text for n in (1, 2))
        assert 'rel="next"' in first and 'rel="next"' not in second
        assert "<mark>heron</mark> &lt;script&gt;" in first + second and SCRIPT not in first + second
        refused = client.get("/search", params={"q": f"-{SCRIPT}"})
        assert (refused.status_code, "Give a word" in refused.text, SCRIPT in refused.text) == (400, True, False)

        found = client.get("/api/search", params={"q": "heron", "in": ["figures", "birds"], "limit": 1}).json()
        assert (found["total"], found["next"], found["kinds"]["text"], found["behind"]) == (2, 1, 1, 0)
        inside = f"/contents/{found['items'][0]['document']['sha256']}"
        assert f'src="{inside}/figures/figure-2.png"' in first + second
        assert all(each in client.get(inside).text for each in ("Methods", "It fishes.", "while afloat", "grey heron"))
        for prefix in ("", "/api"):
            assert client.get(f"{prefix}{inside}/figures/figure-2.png").content == b"\x89PNG"
            assert client.get(f"{prefix}{inside}/tables/1").text.lstrip("\ufeff") == "'=SUM(A1),plover\r\n"
            for missing in (f"{inside}/tables/0", f"{inside}/figures/x.png", f"/contents/{'0' * 64}"):
                assert client.get(prefix + missing).status_code == 404

        clay = f"/contents/{hits(shelf, 'clay')[0]['document']['sha256']}"
        assert "“figures” failed: it took longer" in client.get(clay).text
        assert client.get(f"/api{clay}").json()["figures"] is None


@pytest.mark.postgresql
def test_a_harvest_is_extracted_from_the_pages_and_then_searched(harbor):
    manual = harbor["cover.pdf"]
    told = harbor("search", "launch").stderr
    assert "12 of 12 publications have not been extracted yet" in told and "govharvest entities --workspace" in told
    with quick_children(), served(harbor.govharvest.workspace) as client:
        assert "Extract what is missing" in client.get("/search").text
        done = client.submit("/extraction", {"publication": manual, "then": "/search?q=launch&kind=figures"}).text
        assert "gone through 4 files" in done and "11 of 12 publications" in done and "?page=2" in done
        assert "/contents/" in client.get(f"/publications/{manual}").text
        again = client.post("/api/extraction", json={"publication": manual}).json()
        assert (again["finished"], again["done"], again["total"]) == (True, 4, 4)
        assert client.post("/api/extraction", json={"publication": "gh-0"}).status_code == 404
    harbor("entities", harbor["silt.pdf"])
    assert {each["document"]["publication"] for each in harbor.lines("search", "HSB-TR-2024-03")} == {
        harbor["silt.pdf"]
    }
    harbor("decide", manual, "--set", "title=Boat book")
    (table,) = harbor.lines("search", "outer buoy", "--in", "tables")
    assert (table["label"], table["document"]["title"]) == ("Table 1", "Boat book")
    assert [each["citation"]["report_numbers"] for each in harbor.lines("leads")] == [["HSB-TR-2016-04"]]
    harbor("overrule", harbor["silt.pdf"], "--as", "out")
    assert harbor.lines("search", "HSB-TR-2024-03") == []
