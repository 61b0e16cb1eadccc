"""A real S3 server on loopback: `rclone serve s3`. Import both fixtures, and ask for `bucket`."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pytest

from crawler.archiving.store import ObjectStore
from tests.support.commands import eventually

KEY, SECRET = "key-of-the-tests", "secret-of-the-tests"


class S3Server:
    """It may be stopped, and started again on the same port."""

    def __init__(self, folder):
        self.data, self._log = folder / "data", folder / "log"
        self.data.mkdir(parents=True)
        self.port, self._process = 0, None

    def start(self):
        command = ["rclone", "serve", "s3", self.data, "--addr", f"127.0.0.1:{self.port}"]
        command += [
            "--auth-key",
            f"{KEY},{SECRET}",
            "--config",
            os.devnull,
            "--cache-dir",
            self.data.with_name("cache"),
        ]
        command += ["--dir-cache-time", "0s", "--etag-hash", "", "--no-cleanup"]  # tests change its folder behind it
        with self._log.open("w") as log:
            self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self.port = int(eventually(self._announced)[1])
        return self

    def stop(self):
        self._process.kill()
        self._process.wait()

    def bucket(self):
        (self.data / (name := f"bucket-{uuid4().hex[:8]}") / "warc").mkdir(parents=True)
        return Bucket(self, name)

    def _announced(self):
        assert self._process.poll() is None, self._log.read_text()
        return re.search(r"http://127\.0\.0\.1:(\d+)/", self._log.read_text())


@dataclass
class Bucket:
    server: S3Server
    name: str

    @property
    def url(self):
        return f"s3://{self.name}/warc"

    @property
    def folder(self) -> Path:
        """Where the server keeps its objects, as plain files."""
        return self.server.data / self.name / "warc"

    @property
    def options(self):
        once = {"retries": {"total_max_attempts": 1}}
        return {
            "endpoint_url": f"http://127.0.0.1:{self.server.port}",
            "key": KEY,
            "secret": SECRET,
            "config_kwargs": once,
        }

    @property
    def settings(self):
        """The section of govharvest.toml."""
        return f'[storage]\nurl = "{self.url}"\noptions = {_inline(self.options)}\n'

    def store(self, spool, **options):
        return ObjectStore(self.url, spool, self.options | options)


def _inline(value):
    if not isinstance(value, dict):
        return json.dumps(value)
    return "{ " + ", ".join(f"{name} = {_inline(each)}" for name, each in value.items()) + " }"


@pytest.fixture(scope="module")
def s3_server(tmp_path_factory):
    if not shutil.which("rclone"):
        pytest.skip("rclone is not installed")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("no_proxy", "127.0.0.1")
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
            patch.setenv(name, os.devnull)
        server = S3Server(tmp_path_factory.mktemp("s3")).start()
        yield server
        server.stop()


@pytest.fixture
def bucket(s3_server):
    return s3_server.bucket()
