"""The demo's agency spread over three hosts, on which a test can make something happen at any request."""

import itertools
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial

from govharvest.demo import catalog, site
from tests.support.pdfs import make_report
from tests.support.sites import NOT_FOUND, Reply, page, serving

_MEDIA_TYPES = {"pdf": "application/pdf", "txt": "text/plain"}
_VARYING = ("first_seen", "last_seen", "warc", "offset")


@dataclass
class Hosts:
    sites: list = field(default_factory=list)
    on_request: object = None  # is given the number of the host, and the path
    lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def seeds(self):
        return [each.url for each in self.sites]

    @property
    def requests(self):
        return [(number, path) for number, each in enumerate(self.sites) for path in each.requests_for_content]

    def reset(self):
        self.on_request = None
        for each in self.sites:
            each.requests.clear()

    def at_request(self, number, action):
        """Counted from now, over all hosts. The request is answered once the action is done. Returns an event."""
        counter, done = itertools.count(1), threading.Event()

        def count(*_):
            with self.lock:
                is_the_one = next(counter) == number
            if is_the_one:
                action()
                done.set()

        self.on_request = count
        return done

    def answer(self, number, files, handler):
        if self.on_request:
            self.on_request(number, handler.path)
        name = handler.path[1:] + ("index.html" if handler.path.endswith("/") else "")
        media_type = _MEDIA_TYPES.get(name.rpartition(".")[2], "text/html")
        return Reply(files[name], headers={"Content-Type": media_type}) if name in files else NOT_FOUND


@contextmanager
def three_hosts():
    demo = {name: content for name, content in site.files().items() if "ice-1978" not in name}  # OCR is slow
    hosts = Hosts()
    with ExitStack() as stack:
        for number, files in enumerate([demo, _reports("North"), _reports("South")]):
            hosts.sites.append(stack.enter_context(serving({"/*": partial(hosts.answer, number, files)})))
        yield hosts


def _reports(coast):
    """A list over three pages."""
    files = {}
    for n, bay in enumerate(("Alder", "Birch", "Cedar")):
        title = f"Soundings of {bay} Bay on the {coast} Coast"
        files[f"{bay}{coast}.pdf"] = make_report(title, number=f"HSB-{coast[0]}C-2021-0{n + 1}")
        links = {f"/{bay}{coast}.pdf": title} | ({f"/list{n + 1}.html": "More reports"} if n < 2 else {})
        files[f"list{n}.html" if n else "index.html"] = page(f"{coast} Coast office, list {n}", links=links)
    return files


def load_catalog(govharvest):
    (path := govharvest.folder / "catalog.mrc").write_bytes(catalog.records())
    govharvest("catalog", "load", path, "--workspace", govharvest.workspace)


def results(govharvest):
    """The whole export, less the times of fetching and the places in WARC files; and what came of each address."""
    exported = govharvest.lines("export", "--workspace", govharvest.workspace, "--format", "jsonl", "--status", "all")
    files = govharvest.lines("files", "--workspace", govharvest.workspace, "--json")
    return sorted(map(_lasting, exported), key=lambda line: line["id"]), {
        each["url"]: each["outcome"] for each in files
    }


def _lasting(value):
    if isinstance(value, dict):
        return {key: _lasting(each) for key, each in value.items() if key not in _VARYING}
    return list(map(_lasting, value)) if isinstance(value, list) else value
