"""`backup` and `restore`."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from sqlalchemy import update

from govharvest.cli.bars import Bars
from govharvest.pipeline.backups import making
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.schema import archive
from govharvest.workspace.settings_file import read_settings
from tests.support.commands import InProcess, eventually, write_files
from tests.support.frozen import content_of, unpack
from tests.support.object_store import bucket, s3_server  # noqa: F401
from tests.support.pdfs import make_report
from tests.support.sites import page, serving

pytestmark = [pytest.mark.in_process, pytest.mark.sqlite]


@pytest.fixture
def committed(first):
    """The frozen workspace also has a file that nothing refers to."""
    return files_in(first.folder / "saved" / "warc")


def back_up(govharvest, *options, status=0):
    return govharvest.lines("backup", "saved", "-w", govharvest.workspace, "--json", *options, status=status)[0]


def restored(govharvest, *options):
    (other := InProcess(govharvest.folder / "other")).folder.mkdir(exist_ok=True)
    govharvest("restore", "saved", "-w", other.workspace, *options)
    return other


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    govharvest = InProcess(tmp_path_factory.mktemp("first"))
    (unpack(govharvest.workspace) / "private" / "users.json").chmod(0o600)
    back_up(govharvest)
    return govharvest


@pytest.fixture
def saved(first, govharvest):
    shutil.copytree(first.folder, govharvest.folder, dirs_exist_ok=True)
    return govharvest.folder / "saved"


def grow(govharvest, more):
    """As a crawl does. Returns the file's name."""
    path = min((govharvest.workspace / "warc").iterdir())
    path.write_bytes(path.read_bytes() + more + b"not committed")
    with open_workspace(govharvest.workspace) as workspace, workspace.database.writing() as connection:
        longer = archive.c.committed_end + len(more)
        connection.execute(update(archive).where(archive.c.name == path.name).values(committed_end=longer))
    return path.name


def test_a_restored_workspace_has_all_that_cannot_be_rebuilt(govharvest, saved, committed):
    other = restored(govharvest)
    assert files_in(other.workspace / "warc") == committed
    assert committed.items() < files_in(govharvest.workspace / "warc").items()
    assert content_of(other.workspace / "workspace.sqlite") == content_of(govharvest.workspace / "workspace.sqlite")
    for folder in ("labelled", "rule-versions"):
        assert files_in(other.workspace / folder) == files_in(govharvest.workspace / folder) != {}
    for name in ("govharvest.toml", "scope-rules.toml", "private/users.json"):
        assert (other.workspace / name).read_bytes() == (govharvest.workspace / name).read_bytes()
    if sys.platform != "win32":
        modes = [each.stat().st_mode & 0o777 for each in (saved, *other.workspace.glob("private/**/"))]
        assert (modes, (other.workspace / "private/users.json").stat().st_mode & 0o777) == ([0o700, 0o700], 0o600)
    assert not (other.workspace / ".restoring").exists()
    assert other.lines("verify", "-w", other.workspace, "--json")[-1]["catalogs"] == 1
    assert other.export() == govharvest.export()


def test_a_crawl_that_was_under_way_goes_on_in_the_restored_workspace(govharvest):
    reports = {f"/r{n}.pdf": make_report(f"Soundings of Harbor Number {n}", number=f"HSB-TR-2021-0{n}") for n in (1, 2)}

    def back_up_meanwhile(_handler):
        with open_workspace(govharvest.workspace) as workspace:
            eventually(lambda: "r1.pdf" in str(content_of(workspace.database.address)["file"]))
            making.back_up(workspace, govharvest.folder / "saved", Bars(), warc=True, catalogs=True)
        site.pages["/older"] = page("Older", links={"/r2.pdf": "PDF"})
        return site.pages["/older"]

    pages = {"/": page("Reports", links={"/r1.pdf": "PDF", "/older": "Older"}), "/older": back_up_meanwhile, **reports}
    with serving(pages) as site:
        govharvest.run(site.url)
        other = restored(govharvest)
        site.requests.clear()
        other.run(site.url)
        assert set(site.requests_for_content) == {"/older", "/r2.pdf"}
    other("verify", "-w", other.workspace)
    here, there = ({line["id"]: line["title"] for line in each.export().values()} for each in (govharvest, other))
    assert (len(here), there) == (2, here)


def test_only_new_bytes_are_copied_and_a_failed_backup_spoils_nothing(govharvest, saved, monkeypatch):
    assert back_up(govharvest)["warc_bytes_copied"] == 0
    before = files_in(saved / "warc")
    name = grow(govharvest, b"12345")
    with monkeypatch.context() as patch:
        patch.setattr(making, "write_manifest", lambda *_: Path("/").read_bytes())
        govharvest("backup", "saved", "-w", govharvest.workspace, status=1)
    assert files_in(saved / "warc")[name] == before[name] + b"12345"
    assert files_in(restored(govharvest).workspace / "warc") == before

    (govharvest.workspace / "warc" / name).write_bytes(before[name] + b"12345")
    grow(govharvest, b"678")
    assert back_up(govharvest)["warc_bytes_copied"] == 3
    assert files_in(saved / "warc") == before | {name: before[name] + b"12345678"}
    assert [each.name for each in saved.glob("snapshot-*")] == ["snapshot-3"]
    govharvest("restore", "saved", "--check")


def test_a_file_that_the_workspace_has_lost_stays_in_the_backup_or_is_told(govharvest, saved):
    (lost := min((govharvest.workspace / "warc").iterdir())).unlink()
    assert back_up(govharvest)["faults"] == []
    (saved / "warc" / lost.name).unlink()
    (replaced := saved / "warc" / "replaced.warc.gz").write_bytes(b"by a prune")
    assert back_up(govharvest, status=10)["faults"] == [f"The WARC file {lost.name} is missing."]
    assert replaced.exists()
    assert "without all of 1 WARC file" in govharvest.error("restore", "saved", "--check", status=10)
    assert govharvest.lines("restore", "saved", "-w", "new", "--json")[0]["lacking"] == [lost.name]


def test_what_the_settings_name_elsewhere_comes_along_and_the_store_is_left_behind(govharvest, committed):
    root = unpack(govharvest.workspace)
    (root / "warc").rename(govharvest.folder / "share")
    (root / "catalog.sqlite").rename(govharvest.folder / "cgp.sqlite")
    own = {"rules/base.toml": "[rules.slides]\nweight = -2\n", "rules/forms.toml": "", "recipe.toml": "# none\n"}
    write_files(govharvest.folder, own | {"workspace/ours.toml": 'extends = "../rules/base.toml"  # why\n'})
    govharvest.configure(
        f"# Ours\n[Scope]\nrules = ['ours.toml']\n[grouping]\nrules = '{govharvest.folder / 'rules/forms.toml'}'\n"
        "[catalogs]\ncgp = '../cgp.sqlite'\n[storage]\nurl = '../share'\n"
        "[[agency]]\nname = 'HSB'\nrecipes = ['../recipe.toml', 'gone.toml']\n"
    )
    (warning,) = back_up(govharvest)["warnings"]
    assert "gone.toml" in warning
    new = restored(govharvest).workspace
    settings = read_settings(new / "govharvest.toml")
    assert (settings.storage.url, settings.grouping.rules) == ("", ("outside/1/forms.toml",))
    assert (new / "ours.toml").read_text().endswith('extends = "outside/1/base.toml"  # why\n')
    assert (new / "govharvest.toml").read_text().startswith("# Ours\n")
    assert (new / settings.agencies[0].recipes[0]).read_text() == "# none\n"
    assert (new / settings.catalogs["cgp"]).resolve().is_relative_to(new)
    assert (new / settings.catalogs["cgp"]).stat().st_size
    assert files_in(new / "warc") == committed


def test_from_and_to_an_object_store(govharvest, committed, bucket):  # noqa: F811
    unpack(govharvest.workspace)
    shutil.copytree(govharvest.workspace / "warc", bucket.folder, dirs_exist_ok=True)
    shutil.rmtree(govharvest.workspace / "warc")
    govharvest.configure(bucket.settings)
    back_up(govharvest)
    assert "already holds" in govharvest.error("restore", "saved", "-w", "new", "--storage", bucket.url, status=2)
    other = restored(govharvest, "--storage", f"{bucket.url}-2")
    assert files_in(bucket.folder.with_name("warc-2")) == committed
    assert read_settings(other.workspace / "govharvest.toml").storage.url == f"{bucket.url}-2"


def test_a_backup_without_warc_files_takes_a_store_as_it_is(govharvest):
    (unpack(govharvest.workspace) / "warc").rename(govharvest.folder / "copy")
    assert back_up(govharvest, "--no-warc", "--no-catalogs")["warc_files"] == 0
    other = restored(govharvest, "--storage", "copy")
    tally = other.lines("verify", "-w", other.workspace, "--json")[-1]
    assert (tally["warc_files"] > 0, tally["catalogs"]) == (True, 0)


@pytest.mark.parametrize("pattern", ["warc/*", "snapshot-1/workspace.sqlite", "snapshot-1/labelled/*"])
def test_a_damaged_backup_is_named_and_nothing_is_made(govharvest, saved, pattern):
    path = min(saved.glob(pattern))
    path.write_bytes(b"?" + path.read_bytes()[1:])
    assert path.name in govharvest.error("restore", "saved", "-w", "new", status=10)
    assert not (govharvest.folder / "new").exists()


@pytest.mark.parametrize("name", ["../../out", "/out", "C:out", "a\\..\\..\\out", ""])
def test_a_name_that_leaves_the_folder_is_refused(govharvest, first, name):
    manifest = json.loads((first.folder / "saved/manifest.json").read_text())
    manifest["files"][name] = manifest["files"]["govharvest.toml"]
    write_files(govharvest.folder, {"saved/manifest.json": json.dumps(manifest)})
    assert "would leave its folder" in govharvest.error("restore", "saved", "-w", "new", status=3)


def test_nothing_is_overwritten(govharvest, saved):
    place, before = ("-w", govharvest.workspace), files_in(saved)
    write_files(govharvest.folder, {"papers/warc/mine.warc.gz": "mine"})
    govharvest("init", "-w", "another")
    assert "overwrites nothing" in govharvest.error("restore", "saved", *place, status=2)
    assert "already holds" in govharvest.error("restore", "saved", "-w", "new", "--storage", "papers/warc", status=2)
    assert "no finished backup" in govharvest.error("restore", "papers", "-w", "new", status=2)
    assert "other things" in govharvest.error("backup", "papers", *place, status=2)
    assert "within the workspace" in govharvest.error("backup", govharvest.workspace / "saved", *place, status=2)
    assert "another workspace" in govharvest.error("backup", "saved", "-w", "another", status=2)
    assert "would drop" in govharvest.error("backup", "saved", "--no-warc", *place, status=2)
    with open_workspace(govharvest.workspace) as workspace, workspace.locks.holding("archives", ""):
        assert "a prune" in govharvest.error("backup", "saved", *place, status=6)
    assert (files_in(saved), (govharvest.folder / "new").exists()) == (before, False)


def test_an_older_copy_neither_replaces_a_newer_backup_nor_uses_the_live_outbox(govharvest, saved):
    govharvest.configure(f"[schedule]\nfolder = {json.dumps(str(govharvest.folder / 'loader'))}\n")
    govharvest("backup", "saved", "-w", govharvest.workspace)
    govharvest("restore", "saved", "-w", "trial")
    assert "loader" not in (govharvest.folder / "trial/govharvest.toml").read_text()
    govharvest(
        "decide",
        min(line["id"] for line in govharvest.export().values()),
        "--as",
        "rejected",
        "-w",
        govharvest.workspace,
    )
    govharvest("backup", "saved", "-w", govharvest.workspace)
    before = files_in(saved)
    assert "that this workspace lacks" in govharvest.error("backup", "saved", "-w", "trial", status=2)
    assert files_in(saved) == before


def test_a_share_that_is_not_mounted_leaves_the_backup_as_it_was(govharvest, saved):
    (govharvest.folder / "share").mkdir()
    govharvest.configure("[storage]\nurl = '../share'\n")
    before = files_in(saved)
    assert "mount it" in govharvest.error("backup", "saved", "-w", govharvest.workspace, status=1)
    assert files_in(saved) == before


def test_a_moved_workspace_that_has_lost_its_url_does_not_start_anew(govharvest):
    write_files(govharvest.workspace, {"govharvest.toml": "", "workspace-before-move.sqlite": ""})
    for command in ("due", "init", "status"):
        assert "was moved to PostgreSQL" in govharvest.error(command, "-w", govharvest.workspace, status=5)
    assert not (govharvest.workspace / "workspace.sqlite").exists()
