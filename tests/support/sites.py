"""A real HTTP server on loopback, whose pages a test can change and whose requests it can inspect."""

import mimetypes
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


NOT_FOUND = Reply("Not found", 404)


def moved(target, status=302):
    return Reply(status=status, headers={"Location": target})


@dataclass
class Site:
    """`pages` maps a path to its bytes, its HTML, a Reply, or a function that is given the handler and answers.

    A key that ends in "*" stands for all paths that start so. A function may also return one of the others.
    """

    url: str
    pages: dict
    requests: list

    @property
    def requests_for_content(self):
        """Without those that a crawl makes of every site."""
        return [each for each in self.requests if not re.search(r"^/robots\.txt$|^/sitemap\.xml$|/no-such-page-", each)]


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving(pages, host="127.0.0.1"):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            reply = pages.get(self.path, None)
            if reply is None:
                starts = (key for key in list(pages) if key.endswith("*") and self.path.startswith(key[:-1]))
                reply = pages.get(max(starts, key=len, default=""), NOT_FOUND)
            with suppress(ConnectionError):
                reply = reply(self) if callable(reply) else reply
                if isinstance(reply, Reply | str | bytes):
                    self.send(reply if isinstance(reply, Reply) else Reply(reply))

        def do_POST(self):
            self.posted = self.rfile.read(int(self.headers["Content-Length"])).decode(errors="surrogateescape")
            self.do_GET()

        @property
        def query(self):
            return dict(parse_qsl(getattr(self, "posted", None) or self.path.partition("?")[2]))

        def send(self, reply):
            body = reply.body.encode() if isinstance(reply.body, str) else reply.body
            media_type = mimetypes.guess_type(self.path)[0] or "text/html"
            self.send_response(reply.status)
            for name, value in {"Content-Type": media_type, "Content-Length": len(body), **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with _Server((host, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield Site(f"http://{host}:{server.server_port}", pages, requests)
        finally:
            server.shutdown()


def page(title, body="", links=None):
    """A web page. `links` maps addresses to their text."""
    items = "".join(f'<li><a href="{href}">{text}</a></li>' for href, text in (links or {}).items())
    head = f"<!doctype html><html><head><title>{title}</title></head>"
    return f"{head}<body><h1>{title}</h1>{body}<ul>{items}</ul></body></html>"
