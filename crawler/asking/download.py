"""Scrapy's download handler for http, https and ftp.

Scrapy's own hold each body in memory, drop what came of a broken one, and keep neither the status line nor the order
of the headers. An archive needs all that.
"""

import asyncio
import errno
import os
import ssl
from datetime import UTC, datetime

import aiohttp
from aiohttp.http import HttpProcessingError
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from yarl import URL

from crawler.archiving.answers import TIMEOUTS_IN_ALL, Answer, NoAnswer, media_type_by_name
from crawler.archiving.heads import Head
from crawler.asking import ftp
from crawler.asking.networks import Guard, PrivateAddress
from crawler.obstacles import Obstacle

_MOST_HEADER_BYTES = 1 << 16
_PROXY_PASSWORD = "Proxy-Authorization"
_NO_SUCH_HOST = "the host name was not found"
# Not OSError: a full disk is no fault of the address, and must stop the crawl.
_NETWORK_ERRORS = (aiohttp.ClientError, HttpProcessingError, TimeoutError, ConnectionError, ssl.SSLError)
_CAUSES: tuple[tuple[type[Exception], str], ...] = (
    (aiohttp.ClientConnectorCertificateError, "its certificate is not valid"),
    (aiohttp.ClientSSLError, "no secure connection could be made"),
    (aiohttp.ClientProxyConnectionError, "the proxy could not be reached"),
    (aiohttp.ClientHttpProxyError, "the proxy refused the request"),
    (aiohttp.ClientConnectorDNSError, _NO_SUCH_HOST),
    (aiohttp.InvalidURL, "it is not a valid web address"),
    (TimeoutError, "the server did not answer in time"),
    (aiohttp.ClientResponseError, "the server's answer was not valid HTTP"),
)


class ArchivingDownloadHandler(BaseDownloadHandler):
    """Streams the body into `meta["body"]`, up to `meta["download_maxsize"]`, and leaves `meta["answer"]`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._silence = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._guard = Guard(crawler.settings.getlist("SEEDS"))
        self._checked_numbers: set[str] = set()
        # The proxy itself is mostly at a private address.
        self._direct, self._by_proxy = _session(self._silence, self._guard), _session(self._silence, None)

    async def download_request(self, request: Request) -> Response:
        try:
            answer = await (self._by_ftp if request.url.startswith("ftp:") else self._by_http)(request)
        except PrivateAddress as error:
            cause = "it is at a private address, and the crawl began at a public one"
            raise NoAnswer(cause, Obstacle.OUT_OF_BOUNDS, is_lasting=True) from error
        request.meta["answer"] = answer
        return Response(request.url, status=answer.status)

    async def close(self) -> None:
        await self._direct.close()
        await self._by_proxy.close()

    async def _by_http(self, request: Request) -> Answer:
        started = datetime.now(UTC)
        try:
            reply = await self._send(request)
        except _NETWORK_ERRORS as error:
            is_lasting = isinstance(error, aiohttp.ClientSSLError | aiohttp.InvalidURL)
            raise NoAnswer(describe(error), is_lasting=is_lasting) from error
        async with reply:
            answer = _answer(request, started, reply)
            await _receive(reply, answer, request)
        return answer

    async def _send(self, request: Request) -> aiohttp.ClientResponse:
        url, proxy = URL(request.url, encoded=True), request.meta.get("proxy")
        host = url.raw_host or ""
        is_number = ":" in host or host.replace(".", "").isdigit()  # which aiohttp gives to no resolver
        if proxy or (is_number and host not in self._checked_numbers):
            await self._guard.check(host)
            self._checked_numbers.add(host)
        headers = dict(request.headers.to_tuple_list())
        # Through a tunnel, the site would see the proxy's password.
        tunnelled = request.url.startswith("https:") and _PROXY_PASSWORD in headers
        proxy_headers = {_PROXY_PASSWORD: headers.pop(_PROXY_PASSWORD)} if tunnelled else None
        return await (self._by_proxy if proxy else self._direct).request(
            request.method,
            url,
            headers=headers,
            data=request.body or None,
            allow_redirects=False,
            proxy=proxy,
            proxy_headers=proxy_headers,
        )

    async def _by_ftp(self, request: Request) -> Answer:
        content_type = "text/plain" if request.url.endswith("/") else media_type_by_name(request.url)
        answer = Answer(request.url, datetime.now(UTC), request.meta["body"], content_type=content_type)
        try:
            numbers = await self._guard.resolve(URL(request.url, encoded=True).raw_host or "")
        except (OSError, UnicodeError) as error:
            raise NoAnswer(_NO_SUCH_HOST) from error
        number = min(numbers, key=lambda each: each["family"])["host"]  # IPv4 first: few FTP servers have more
        limits = request.meta["download_maxsize"], request.meta["disk"], self._silence
        try:
            await asyncio.to_thread(ftp.retrieve, answer, number, *limits)
        except ftp.IsFolder:
            answer.moved_to = request.url + "/"
        return answer


def _session(silence: float, guard: Guard | None) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, resolver=guard),  # verifies certificates
        timeout=aiohttp.ClientTimeout(total=silence * TIMEOUTS_IN_ALL, connect=silence, sock_read=silence),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        max_headers=1000,
        max_line_size=_MOST_HEADER_BYTES,
        max_field_size=_MOST_HEADER_BYTES,
    )


def _answer(request: Request, started: datetime, reply: aiohttp.ClientResponse) -> Answer:
    sent, version = reply.request_info, reply.version or aiohttp.HttpVersion11
    fields = [(name.encode(), value.encode()) for name, value in sent.headers.items() if name != _PROXY_PASSWORD]
    asked = _head(f"{sent.method} {sent.url.raw_path_qs} HTTP/1.1", fields)
    head = _head(f"HTTP/{version.major}.{version.minor} {reply.status} {reply.reason or ''}", list(reply.raw_headers))
    head, body = head.for_unchunked_body(), request.meta["body"]
    return Answer(request.url, started, body, head, head.get("content-type"), request=asked, request_body=request.body)


def _head(first_line: str, fields: list[tuple[bytes, bytes]]) -> Head:
    lines = [first_line.encode(errors="surrogateescape"), *(b": ".join(field) for field in fields)]
    return Head(b"\r\n".join(lines) + b"\r\n\r\n")


async def _receive(reply: aiohttp.ClientResponse, answer: Answer, request: Request) -> None:
    limit = request.meta["download_maxsize"]
    if answer.status != 304 and answer.head and (answer.head.length or 0) > limit:
        answer.truncated = "length"
        return
    try:
        async for piece in reply.content.iter_any():
            if not answer.add(piece, limit, request.meta["disk"]):
                return
    except _NETWORK_ERRORS as error:
        answer.truncated = "time" if isinstance(error, TimeoutError) else "disconnect"


def describe(error: Exception) -> str:
    for kind, cause in _CAUSES:
        if isinstance(error, kind):
            return cause
    if not isinstance(error, aiohttp.ClientConnectorError):
        return "the server closed the connection without an answer"
    if isinstance(error.os_error, ConnectionRefusedError) or error.errno == errno.ECONNREFUSED:
        return "the connection was refused"
    return (
        f"no connection could be made ({os.strerror(error.errno).lower()})" if error.errno else "the connection failed"
    )
