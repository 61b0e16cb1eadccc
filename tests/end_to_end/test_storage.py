"""A workspace whose WARC files are in a shared folder, or on a real S3 server."""

import shutil

import pytest

from govharvest.errors import BadInput
from govharvest.workspace.settings import Storage
from govharvest.workspace.storage import archives_of
from tests.support.commands import write_files
from tests.support.object_store import SECRET, bucket, s3_server  # noqa: F401
from tests.support.pdfs import make_report
from tests.support.sites import page, serving

pytestmark = pytest.mark.in_process

SILT = make_report("Silt in the Lower Channel", number="HSB-TR-2021-01")


@pytest.mark.parametrize(
    ("url", "place"),
    [
        ("", "{root}/warc"),
        ("../shared/", "{root}/../shared"),
        ("~no-such-user", "{root}/~no-such-user"),
        ("file:///srv/our%20warc", "/srv/our warc"),
        (" S3://Bucket/warc/ ", "s3://Bucket/warc"),
        ("sftp://me:secret@files.example/warc", "sftp://files.example/warc"),
    ],
)
def test_the_url_is_a_folder_or_a_store(tmp_path, url, place):
    assert str(archives_of(tmp_path, Storage(url))) == place.format(root=tmp_path)


@pytest.mark.parametrize("url", ["s3://", "s3:/bucket", "https://s3.library.example/bucket", "memory://warc"])
def test_what_can_keep_no_files_is_refused(tmp_path, url):
    with pytest.raises(BadInput, match="must be a folder, or a store"):
        archives_of(tmp_path, Storage(url))


def test_a_site_is_crawled_into_a_store_that_later_goes_away(govharvest, bucket):  # noqa: F811
    govharvest.configure(bucket.settings)
    at = "-w", govharvest.workspace
    pages = {
        "/": page("Publications", links={"/silt.pdf": "PDF", "/copy.pdf": "PDF"}),
        "/silt.pdf": SILT,
        "/copy.pdf": SILT,
    }
    with serving(pages) as site:
        assert govharvest.run(site.url)["warnings"] == []
        (publication,) = govharvest.export().values()
        assert publication["title"] == "Silt in the Lower Channel"
        assert list(bucket.folder.iterdir()) and not list(govharvest.workspace.glob("*/*.warc.gz"))
        bucket.server.stop()
        try:
            site.requests.clear()
            package = "package", *at, publication["id"], "-o", "bags"
            for command in (govharvest.run_arguments(), ("verify", *at), ("wacz", *at, "-o", "a.wacz"), package):
                said = govharvest.error(*command, status=1)
                assert "cannot be reached" in said and SECRET not in said
            assert not site.requests
            assert "cannot be reached" in govharvest("export", *at, "--format", "csv").stderr
        finally:
            bucket.server.start()
    govharvest("verify", *at)


def test_a_share_that_is_not_mounted_has_not_lost_its_files(govharvest):
    govharvest.configure('[storage]\nurl = "../share/warc"\n')
    source, share = write_files(govharvest.folder / "source", {"silt.pdf": SILT}), govharvest.folder / "share"
    govharvest.run(source)
    shutil.rmtree(share)
    for command in (govharvest.run_arguments(source), ("verify", "-w", govharvest.workspace)):
        assert "holds none of this workspace's WARC files" in govharvest.error(*command, status=1)
    assert not share.exists()
    write_files(share, {"warc/start-anew": ""})
    govharvest.run(source)
    assert len(list(share.glob("warc/*.warc.gz"))) == 1
