"""What a second `run` on an unchanged site costs beyond its requests, against the first. See README.md."""

import argparse
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from measured_runs import Measured, measured, measured_run, meets, show_disk
from mixed_documents import Corpus, write_corpus

_MOST = 0.1
_CRAWL_ALONE = """
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from govharvest.pipeline.harvesting.crawling import Crawl
from govharvest.pipeline.harvesting.planning import CrawlOptions, crawl_plan
from govharvest.workspace import agencies
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.settings import AgencySettings

root, seed, name = sys.argv[1:]
silence = SimpleNamespace(stage=lambda name: nullcontext(lambda done, total: None), note=print)
with open_workspace(Path(root), create=True) as workspace:
    workspace.settings = workspace.settings.overridden(delay=0)
    with workspace.database.writing() as connection:
        agency = agencies.enrol(connection, AgencySettings(name), (), workspace.settings)
    plan = crawl_plan(workspace, (seed,), None, CrawlOptions())
    print(Crawl(workspace, agency.id, plan, CrawlOptions(), silence).run().captured)
"""


class _Files(SimpleHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """In this process, whose time is not counted."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/index.html"
        finally:
            server.shutdown()


def beyond_the_requests(name: str, seed: str, corpus: Corpus, workspace: Path, *options: str | Path) -> Measured:
    """The crawl alone starts from a copy of the same workspace, so that it makes the same requests."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(workspace, copy, dirs_exist_ok=True)
        alone = measured("-c", _CRAWL_ALONE, copy, seed, corpus.agency)
    run = measured_run(seed, workspace, "--agency", corpus.agency, "--delay", "0", *options)
    run.show(name)
    print(f"  {run.summary['addresses']:,} addresses; publications: {run.summary['changes']}")
    print(f"  its crawl alone: {alone.cpu:.1f} s of CPU time, {int(alone.printed):,} addresses", flush=True)
    run.cpu -= alone.cpu
    return run


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000, metavar="N")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the generated files here, and use them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as folder:
        corpus, workspace = write_corpus(options.keep or Path(scratch), options.documents), Path(folder)
        with serving(corpus.documents) as seed:
            first = beyond_the_requests("The first run", seed, corpus, workspace, "--catalog", corpus.catalog)
            show_disk(workspace, options.documents)
            second = beyond_the_requests("The second", seed, corpus, workspace)
            show_disk(workspace, options.documents)
    if second.summary["changes"]["same"] != first.summary["publications"] or second.summary["documents_read"]:
        sys.exit("The second run did not find the site unchanged.")
    print(f"Beyond the requests: {second.cpu:.1f} s against {first.cpu:.1f} s")
    return int(not meets("The second run against the first", second.cpu / first.cpu, most=_MOST))


if __name__ == "__main__":
    sys.exit(main())
