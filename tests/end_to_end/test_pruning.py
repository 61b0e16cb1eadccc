"""`prune`, on four real crawls of a site that keeps changing, and one of another agency that shares its bodies."""

import hashlib
import io
import random
import shutil
from argparse import Namespace
from datetime import UTC, datetime

import pytest
from sqlalchemy import select
from warcio.checker import Checker

from crawler.archiving.answers import Answer
from crawler.archiving.warc import read_payload
from crawler.recorder import Recorder
from govharvest.pipeline.pruning import leftovers, replacing
from govharvest.pipeline.pruning.pruner import Pruned
from govharvest.workspace import harvests, schema
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.ledger import DatabaseLedger
from govharvest.workspace.revisits import payload_of
from tests.support.commands import AGENCY, InProcess
from tests.support.object_store import bucket, s3_server  # noqa: F401
from tests.support.pdfs import PROSE, make_report
from tests.support.sites import NOT_FOUND, Reply, page, serving
from tests.support.web_book import picture

pytestmark = pytest.mark.in_process

OTHER = "Lighthouse Service"
SILT = make_report("Silt in the Lower Channel", number="HSB-TR-2021-01")
FOG, FOG_AGAIN = (make_report("Fog Signals", number="HSB-TR-2021-02", body=[*PROSE, end]) for end in ("One.", "Two."))
COVER = "<p>Harbor Survey Bureau. Technical Report HSB-TR-2021-7. March 2021. Prepared by Ada Quill.</p>"
MANUAL = page("Manual of Tides", f'{COVER}<link rel="stylesheet" href="/a.css">' + f"<p>{' '.join(PROSE)}</p>" * 12)
FEED = [random.Random(number).randbytes(100_000) for number in range(4)]
SHARED, NOTICE = b"\0a table that both agencies offer", page("Closed", "<p>We are closed today.</p>")
PATHS = ("silt.pdf", "fog.pdf", "manual.html", "feed.bin", "stale.bin", "shy.bin", "shared.bin", "notice.html")


def pages_of(crawl):
    def silt(request):
        return Reply(status=304) if request.headers["If-None-Match"] else Reply(SILT, headers={"ETag": '"1"'})

    return {
        "/": page("Publications", links={f"/{each}": each for each in PATHS}),
        "/silt.pdf": silt,
        "/fog.pdf": FOG if crawl == 1 else FOG_AGAIN,
        "/manual.html": MANUAL if crawl == 1 else NOT_FOUND,
        "/a.css": "body { background: url(/tide.png) }",
        "/tide.png": picture(7),
        "/feed.bin": FEED[crawl - 1] if crawl != 2 else FEED[0],  # so the second crawl has a revisit of a dead body
        "/stale.bin": b"\0stale %d" % crawl,
        "/shy.bin": {1: b"\0shy", 4: b"\0bold"}.get(crawl, Reply(status=403)),
        "/shared.bin": SHARED if crawl == 1 else b"\0another table",
        "/notice.html": NOTICE if crawl == 1 else page("Open"),
    }


@pytest.fixture(scope="module")
def site():
    with serving({}) as served:
        yield served


@pytest.fixture(scope="module")
def crawled(tmp_path_factory, site):
    govharvest = InProcess(tmp_path_factory.mktemp("crawled"))
    for crawl in (1, 2, 3, 4):
        site.pages.update(pages_of(crawl))
        govharvest.run(site.url)
    # It answers any address with the notice, so the row of that capture names no body.
    theirs = {"/": page("Lights", links={"/table.bin": "", "/gone": ""}), "/table.bin": SHARED, "/*": NOTICE}
    with serving(theirs | {"/robots.txt": NOT_FOUND, "/sitemap.xml": NOT_FOUND}) as other:
        govharvest.run(other.url, agency=OTHER)
    return govharvest


@pytest.fixture
def govharvest(crawled, tmp_path):
    shutil.copytree(crawled.workspace, tmp_path / "workspace")
    return InProcess(tmp_path)


@pytest.fixture
def plain(govharvest):
    """No publication is a web page, which spares each prune the start of a worker."""
    with open_workspace(govharvest.workspace) as opened, opened.database.writing() as connection:
        connection.execute(schema.publication.update().values(format="pdf"))
    return govharvest


def prune(govharvest, *options, status=0):
    return govharvest.lines("prune", "-w", govharvest.workspace, "--keep", 2, "--json", *options, status=status)


def outputs(govharvest):
    at = "-w", govharvest.workspace
    govharvest("package", *at, "--all", "--status", "all", "--output", "bags", "--replace", "--workers", 1)
    bags = {
        path.parent.name: sorted(line for line in path.read_text().splitlines() if "originals/" in line)
        for path in govharvest.folder.glob("bags/*/manifest-sha256.txt")
    }
    exported = govharvest.export()
    for file in (file for line in exported.values() for file in line["files"]):
        del file["warc"], file["offset"]  # which change
    return exported, govharvest.lines("changes", *at, "--agency", AGENCY, "--json"), bags


def assert_sound(govharvest, *, with_strays=False):
    *findings, _ = govharvest.lines("verify", "-w", govharvest.workspace, "--json")
    assert with_strays or not [each for each in findings if "knows nothing" in each["problem"]]
    (packed,) = govharvest.lines("wacz", "-w", govharvest.workspace, "--output", "all.wacz", "--json")
    assert packed["revisits_without_original"] == 0


def stored(govharvest, body):
    with open_workspace(govharvest.workspace) as opened, opened.database.reading() as connection:
        query = select(schema.payload).where(schema.payload.c.sha256 == hashlib.sha256(body).hexdigest())
        row = connection.execute(query).first()
        return row is not None and b"".join(read_payload(opened.archives, payload_of(row).location)) == body


def sizes(folder):
    return {path.name: path.stat().st_size for path in folder.iterdir()}


def assert_only_the_dead_are_gone(govharvest):
    assert not any(stored(govharvest, each) for each in (FEED[0], b"\0stale 1", b"\0stale 2"))
    assert all(stored(govharvest, each) for each in (FOG, SHARED, NOTICE.encode(), b"\0shy", FEED[2]))


def test_it_frees_space_and_changes_no_output(govharvest, site):
    before, folder = outputs(govharvest), govharvest.workspace / "warc"
    assert before[0]["manual.html"]["change"] == "vanished" and "tide.png" in str(before[2])
    at_first = sizes(folder)
    own, other, done = prune(govharvest, "--yes")
    assert (own["crawls"], other["crawls"], done["waiting_files"]) == ([1, 2], [], 0)
    assert sum(at_first.values()) - sum(sizes(folder).values()) == done["bytes"] > len(FEED[0])
    assert_only_the_dead_are_gone(govharvest)
    assert Checker(Namespace(inputs=list(map(str, folder.iterdir())), verbose=False)).process_all() == 0
    assert outputs(govharvest) == before
    govharvest.run(site.url)
    assert govharvest.lines("changes", "-w", govharvest.workspace, "--agency", AGENCY, "--json") == []
    assert_sound(govharvest)


def test_on_postgresql_and_a_store_that_the_files_were_moved_to(plain, postgres, bucket):  # noqa: F811
    plain("move", "-w", plain.workspace, "--to", postgres.new_database(empty=True))
    settings = plain.workspace / "govharvest.toml"
    settings.write_text(settings.read_text().replace("[storage]\n", bucket.settings))
    shutil.copytree(plain.workspace / "warc", bucket.folder, dirs_exist_ok=True)
    shutil.rmtree(plain.workspace / "warc")
    at_first, done = sizes(bucket.folder), prune(plain, "--yes")[-1]
    assert sum(at_first.values()) - sum(sizes(bucket.folder).values()) == done["bytes"] > len(FEED[0])
    assert_only_the_dead_are_gone(plain)
    plain("verify", "-w", plain.workspace)


def test_it_first_shows_what_it_would_do_and_a_pruned_crawl_says_so(plain):
    at, at_first = ("-w", plain.workspace), sizes(plain.workspace / "warc")
    assert "add --yes" in plain("prune", *at, "--keep", 1).stdout
    foreseen = prune(plain)[-1]
    assert sizes(plain.workspace / "warc") == at_first
    done = prune(plain, "--older-than", 0, "--yes")[-1]
    assert foreseen == done | {"done": False, "removed_bytes": 0, "bytes": pytest.approx(done["bytes"], rel=0.05)}
    assert "nothing to prune" in plain("prune", *at, "--keep", 2, "--yes").stdout
    states = [each["state"] for each in plain.lines("crawls", "list", *at, "--agency", AGENCY, "--json")]
    assert states == ["pruned", "pruned", "complete", "complete"]
    assert "has been pruned" in plain.error("changes", *at, "--agency", AGENCY, "--from", 2, status=2)


def test_what_is_not_old_or_is_in_use_is_left(govharvest):
    at, at_first = ("-w", govharvest.workspace), sizes(govharvest.workspace / "warc")
    assert "--keep N" in govharvest.error("prune", *at, "--yes", status=2)
    for options in (("--older-than", 1), ("--keep", 4), ("--agency", OTHER)):
        assert prune(govharvest, "--yes", *options)[-1]["captures"] == 0
    with open_workspace(govharvest.workspace) as opened:
        with opened.working_on(1, AGENCY):
            assert prune(govharvest, "--yes")[0]["busy"]
            prune(govharvest, "--yes", "--agency", AGENCY, status=6)
        with opened.locks.holding("archives", ""):
            assert "A backup or another prune" in govharvest.error("prune", *at, "--keep", 2, "--yes", status=6)
    assert sizes(govharvest.workspace / "warc") == at_first


def test_a_body_that_a_person_has_labelled_stays(plain):
    row = {"url": "feed", "sha256": hashlib.sha256(FEED[0]).hexdigest(), "charset": "", "context": {}}
    with open_workspace(plain.workspace) as opened, opened.database.writing() as connection:
        connection.execute(schema.example.insert(), row)
    prune(plain, "--yes")
    assert stored(plain, FEED[0])


def test_a_damaged_file_is_left_for_its_backup(plain):
    first = min((plain.workspace / "warc").iterdir())
    sound = first.read_bytes()
    first.write_bytes(damaged := sound[:50_000] + bytes(40) + sound[50_040:])
    assert first.name in prune(plain, "--yes", status=10)[0]["problems"][0]
    assert first.read_bytes() == damaged


@pytest.mark.parametrize("commits", ["during", "after"])
def test_another_agency_may_be_referring_to_a_body_at_that_moment(plain, monkeypatch, commits):
    with open_workspace(plain.workspace) as opened, opened.working_on(2, OTHER):
        with opened.database.writing() as connection:
            ledger = DatabaseLedger(opened.database, harvests.begin(connection, 2, ["http://lights.example/"]))
        with Recorder(opened.archives, "agency00002_0a1b2c3d", ledger, 1_000_000) as recorder:
            for name, body in (("dead", FEED[0]), ("moved", SILT)):
                recorder.add(
                    recorder.record(Answer(f"http://lights.example/{name}", datetime.now(UTC), io.BytesIO(body)))
                )
            if commits == "during":
                move_in = replacing.move_in
                monkeypatch.setattr(replacing, "move_in", lambda *given: (move_in(*given), recorder.commit()))
            done = prune(plain, "--yes")[-1]
            assert done["waiting_files"] and not done["removed_bytes"]
        monkeypatch.setattr(leftovers, "GRACE_SECONDS", -1)
        assert prune(plain, "--yes")[-1]["waiting_files"] == 0
    assert stored(plain, FEED[0]) and stored(plain, SILT)
    assert_sound(plain, with_strays=True)


def test_a_kill_at_any_step_leaves_all_sound_and_the_next_prune_ends_the_work(plain, monkeypatch):
    left = []

    def copy_the_disk_after(owner, name):
        def step(*given):
            result = original(*given)
            monkeypatch.setattr(owner, name, original)
            left.append(InProcess(plain.folder / name))
            shutil.copytree(plain.workspace, left[-1].workspace)
            return result

        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, step)

    copy_the_disk_after(replacing, "move_in")
    copy_the_disk_after(Pruned, "count")  # one file's rows are committed, and the other's are not
    prune(plain, "--yes")
    assert len(left) == 2
    for each in left:
        assert_sound(each, with_strays=True)
        prune(each, "--yes")
        assert not stored(each, FEED[0])
        assert len(sizes(each.workspace / "warc")) == len(sizes(plain.workspace / "warc"))
