"""Scrapy's download handler for http and https.

Scrapy's own hold each body in memory, drop what came of a broken one, and keep neither the status line nor the order
of the headers. An archive needs all that.
"""

import errno
import os
import ssl
from datetime import UTC, datetime
from typing import IO

import aiohttp
from aiohttp.http import HttpProcessingError
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from yarl import URL

from crawler.answers import Answer
from crawler.heads import Head

_TIMEOUTS_IN_ALL = 20  # a large file may take long as long as it keeps coming, but not for ever
_MOST_HEADER_BYTES = 1 << 16
_PROXY_PASSWORD = "Proxy-Authorization"
# Not OSError: a full disk is no fault of the address, and must stop the crawl.
_NETWORK_ERRORS = (aiohttp.ClientError, HttpProcessingError, TimeoutError, ConnectionError, ssl.SSLError)
_CAUSES: tuple[tuple[type[Exception], str], ...] = (
    (aiohttp.ClientConnectorCertificateError, "its certificate is not valid"),
    (aiohttp.ClientSSLError, "no secure connection could be made"),
    (aiohttp.ClientProxyConnectionError, "the proxy could not be reached"),
    (aiohttp.ClientHttpProxyError, "the proxy refused the request"),
    (aiohttp.ClientConnectorDNSError, "the host name was not found"),
    (aiohttp.InvalidURL, "it is not a valid web address"),
    (TimeoutError, "the server did not answer in time"),
    (aiohttp.ClientResponseError, "the server's answer was not valid HTTP"),
)


class NoAnswer(Exception):
    """The message is a clause that gives the cause."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(_describe(cause))
        self.is_lasting = isinstance(cause, aiohttp.ClientSSLError | aiohttp.InvalidURL)


class ArchivingDownloadHandler(BaseDownloadHandler):
    """Streams the body into `meta["body"]`, up to `meta["download_maxsize"]`, and leaves `meta["answer"]`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        silence = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),  # verifies certificates
            timeout=aiohttp.ClientTimeout(total=silence * _TIMEOUTS_IN_ALL, connect=silence, sock_read=silence),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            max_headers=1000,
            max_line_size=_MOST_HEADER_BYTES,
            max_field_size=_MOST_HEADER_BYTES,
        )

    async def download_request(self, request: Request) -> Response:
        started = datetime.now(UTC)
        try:
            reply = await self._send(request)
        except _NETWORK_ERRORS as error:
            raise NoAnswer(error) from error
        async with reply:
            answer = request.meta["answer"] = _answer(request.url, started, reply, request.meta["body"])
            await _receive(reply, answer, request.meta["download_maxsize"])
        return Response(request.url, status=reply.status)

    async def close(self) -> None:
        await self._session.close()

    async def _send(self, request: Request) -> aiohttp.ClientResponse:
        headers = dict(request.headers.to_tuple_list())
        # Through a tunnel, the site would see the proxy's password.
        tunnelled = request.url.startswith("https:") and _PROXY_PASSWORD in headers
        proxy_headers = {_PROXY_PASSWORD: headers.pop(_PROXY_PASSWORD)} if tunnelled else None
        return await self._session.get(
            URL(request.url, encoded=True),
            headers=headers,
            allow_redirects=False,
            proxy=request.meta.get("proxy"),
            proxy_headers=proxy_headers,
        )


def _answer(url: str, started: datetime, reply: aiohttp.ClientResponse, body: IO[bytes]) -> Answer:
    sent, version = reply.request_info, reply.version or aiohttp.HttpVersion11
    fields = [(name.encode(), value.encode()) for name, value in sent.headers.items() if name != _PROXY_PASSWORD]
    request = _head(f"GET {sent.url.raw_path_qs} HTTP/1.1", fields)
    head = _head(f"HTTP/{version.major}.{version.minor} {reply.status} {reply.reason or ''}", list(reply.raw_headers))
    return Answer(url, started, body, head.for_unchunked_body(), head.get("content-type"), request=request)


def _head(first_line: str, fields: list[tuple[bytes, bytes]]) -> Head:
    lines = [first_line.encode(errors="surrogateescape"), *(b": ".join(field) for field in fields)]
    return Head(b"\r\n".join(lines) + b"\r\n\r\n")


async def _receive(reply: aiohttp.ClientResponse, answer: Answer, limit: int) -> None:
    if answer.head and (answer.head.length or 0) > limit:
        answer.truncated = "length"
        return
    try:
        async for piece in reply.content.iter_any():
            if not answer.add(piece, limit):
                return
    except _NETWORK_ERRORS as error:
        answer.truncated = "time" if isinstance(error, TimeoutError) else "disconnect"


def _describe(error: Exception) -> str:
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
