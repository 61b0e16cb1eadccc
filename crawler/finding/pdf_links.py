"""The links inside PDF files, which another process finds while the crawl goes on."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from crawler.model import Capture, Link, Payload
from crawler.urls import canonical, resolve

# Blocks. For each PDF, its addresses, or None if it could not be read this time.
FindAddresses = Callable[[Sequence[Payload]], Sequence[Sequence[str] | None]]
_AT_A_TIME = 32


class PdfLinks:
    def __init__(self, find: FindAddresses) -> None:
        self._find = find
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[Payload] = []
        self._found: dict[int, Sequence[str] | None] = {}  # by the identity of the payload that was given
        self._line = asyncio.Lock()

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def added_to(self, capture: Capture) -> Capture:
        """Whoever's turn it is takes along those behind it, so that the other process is never idle."""
        assert capture.payload
        self._waiting.append(payload := replace(capture.payload))
        async with self._line:
            if id(payload) not in self._found:
                batch, self._waiting = self._waiting[:_AT_A_TIME], self._waiting[_AT_A_TIME:]
                results = await asyncio.get_running_loop().run_in_executor(self._thread, self._find, batch)
                self._found |= zip(map(id, batch), results, strict=True)
        found = self._found.pop(id(payload))
        payload = replace(payload, links=None if found is None else tuple(found))
        return with_known_links(replace(capture, payload=payload), payload)


def is_unread_pdf(capture: Capture) -> bool:
    return bool(capture.payload and capture.payload.links is None and b"%PDF-" in capture.signs.start[:1024])


def with_known_links(capture: Capture, payload: Payload) -> Capture:
    urls = dict.fromkeys(filter(None, (resolve(capture.url, each) for each in payload.links or ())))
    return replace(capture, links=tuple(Link(url, canonical(url), rel="pdf", navigation=True) for url in urls))
