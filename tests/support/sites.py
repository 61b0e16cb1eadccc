"""A real HTTP server on loopback, whose pages a test can change and whose requests it can inspect."""

import mimetypes
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Site:
    """`pages` maps a path to its bytes, its HTML, a Reply, or a function that is given the handler and answers."""

    url: str
    pages: dict
    requests: list


@contextmanager
def serving(pages):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            reply = pages.get(self.path, Reply("Not found", 404))
            with suppress(ConnectionError):
                reply(self) if callable(reply) else self.send(reply if isinstance(reply, Reply) else Reply(reply))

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

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield Site(f"http://127.0.0.1:{server.server_port}", pages, requests)
        finally:
            server.shutdown()


def page(title, body="", links=None):
    """A web page. `links` maps addresses to their text."""
    items = "".join(f'<li><a href="{href}">{text}</a></li>' for href, text in (links or {}).items())
    head = f"<!doctype html><html><head><title>{title}</title></head>"
    return f"{head}<body><h1>{title}</h1>{body}<ul>{items}</ul></body></html>"
