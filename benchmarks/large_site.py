"""An invented site of any size on loopback, cheap enough to serve that the crawler is what is measured."""

import asyncio
import multiprocessing
import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from multiprocessing.connection import Connection

from specimens import specimens

_CHILDREN, _RELATED = 8, 2
_EVERY_FILE = 5  # so a fifth of the addresses are PDF files
_SECTIONS = ("air", "water", "waste", "research", "regions", "grants", "laws", "about")
_NUMBER = re.compile(rb"GET /(?:\w+/\w+-(\d+)\.\w+)? ")


@contextmanager
def serving(addresses: int, hosts: int, latency: float) -> Iterator[list[str]]:
    """The start address of each host. A host is a port, and has an equal share of the addresses."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    server = context.Process(target=_serve, args=(addresses // hosts, hosts, latency, sender), daemon=True)
    server.start()
    try:
        yield [f"http://127.0.0.1:{port}/" for port in receiver.recv()]
    finally:
        server.kill()
        server.join()


def _serve(size: int, hosts: int, latency: float, ports: Connection) -> None:
    async def serve() -> None:
        loop = asyncio.get_running_loop()
        servers = [
            await loop.create_server(lambda host=host: _Connection(host, size, latency), "127.0.0.1")  # type: ignore[misc]
            for host in range(hosts)
        ]
        ports.send([each.sockets[0].getsockname()[1] for each in servers])
        await asyncio.Future()

    asyncio.run(serve())


class _Connection(asyncio.Protocol):
    def __init__(self, host: int, size: int, latency: float) -> None:
        self._host, self._size, self._latency, self._request = host, size, latency, b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._write = transport.write

    def data_received(self, data: bytes) -> None:
        self._request += data
        if self._request.endswith(b"\r\n\r\n"):
            found, self._request = _NUMBER.match(self._request), b""
            status, media_type, body = _content(self._host, int(found[1] or 0), self._size) if found else _ABSENT
            head = f"HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {len(body)}\r\n\r\n"
            asyncio.get_running_loop().call_later(self._latency, self._write, head.encode() + body)


_ABSENT = "404 Not Found", "text/plain", b"Not found"


def _content(host: int, number: int, size: int) -> tuple[str, str, bytes]:
    """A page of about 20 kB: a menu, 24 paragraphs, and links to its children and to two other addresses."""
    if _is_file(number):
        return "200 OK", "application/pdf", specimens()["report-6-1.pdf"] + b"%% %d %d\n" % (host, number)
    chooser, rank = random.Random(f"{host} {number}"), number - number // _EVERY_FILE
    children = range(rank * _CHILDREN + 1, min((rank + 1) * _CHILDREN + 1, size))
    others = [*children, *(chooser.randrange(size) for _ in range(_RELATED))]
    links = "".join(
        f'<li><a href="{_path(each)}">{_title(each)}</a>, issued in {1990 + each % 35}</li>' for each in others
    )
    main = f"<h1>{_title(number)}</h1>{''.join(chooser.sample(_paragraphs(), 24))}<ul>{links}</ul>"
    page = f"<!doctype html><html><title>{_title(number)}</title><body>{_menu()}<main>{main}</main></body></html>"
    return "200 OK", "text/html; charset=utf-8", page.encode()


def _is_file(number: int) -> bool:
    return number > 0 and number % _EVERY_FILE == 0


def _path(number: int) -> str:
    name = f"report-{number}.pdf" if _is_file(number) else f"topic-{number}.html"
    return f"/{_SECTIONS[number % len(_SECTIONS)]}/{name}" if number else "/"


def _title(number: int) -> str:
    return " ".join(_words()[number * prime % len(_words())] for prime in (7, 131, 1009)).capitalize()


@cache
def _menu() -> str:
    items = (f'<li class="item"><a class="link" href="{_path(each)}">{_title(each)}</a></li>' for each in range(50))
    return f"<nav><ul>{''.join(item for each, item in enumerate(items) if not _is_file(each))}</ul></nav>"


@cache
def _words() -> list[str]:
    chooser = random.Random(1)
    return ["".join(chooser.choices("etaoinshrdlucmfwyp", k=chooser.randint(2, 9))) for _ in range(5003)]


@cache
def _paragraphs() -> list[str]:
    chooser, weights = random.Random(2), [1 / rank for rank in range(1, len(_words()) + 1)]
    return [f"<p>{' '.join(chooser.choices(_words(), weights, k=100))}.</p>" for _ in range(1000)]
