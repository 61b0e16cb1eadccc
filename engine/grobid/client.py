"""GROBID's REST API: sending a PDF, waiting while the server is busy, and translating its failures."""

import re
import secrets
import time
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib import request
from urllib.error import HTTPError, URLError

from engine.errors import TryAgain, Unreadable
from engine.reading.cleaning import clean

MOST_PDF_BYTES, MOST_REPLY_BYTES = 100_000_000, 50_000_000
# Unless it is told not to, the server asks Crossref about each document, and gives what that says for what is printed.
_FIELDS = {"consolidateHeader": "0", "includeRawAffiliations": "1"}
_MOST_SLOW_MISSES, _SECONDS_OF_REST = 3, 1800
_slow_misses: dict[str, list[float]] = {}  # of this worker, by server: when each ended
_FAULT_OF_THE_FILE = re.compile(
    "BAD_INPUT_DATA|NO_BLOCKS|TOO_MANY_BLOCKS|TOO_MANY_TOKENS|TAGGING_ERROR|PARSING_ERROR|PDFALTO_CONVERSION_FAILURE"
)


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    pause: float  # seconds after a busy reply, as GROBID's manual advises
    fields: dict[str, str]


HEADER = Service("processHeaderDocument", 2, _FIELDS)
FULL_TEXT = Service("processFulltextDocument", 5, _FIELDS | {"consolidateCitations": "0", "includeRawCitations": "1"})


@dataclass(frozen=True, slots=True)
class Server:
    url: str
    seconds: float  # for one file, waits included

    def tei(self, service: Service, pdf: Path) -> bytes:
        """Empty where it found nothing. Raises Unreadable if it cannot use this file, and else TryAgain."""
        if pdf.stat().st_size > MOST_PDF_BYTES:
            raise Unreadable(f"it is larger than the limit of {MOST_PDF_BYTES // 1_000_000} MB for GROBID")
        misses = _slow_misses.setdefault(self.url, [])
        if len(misses) >= _MOST_SLOW_MISSES and time.monotonic() - misses[-1] < _SECONDS_OF_REST:
            raise TryAgain(f"GROBID has kept {_MOST_SLOW_MISSES} files in a row waiting in vain, so it was not asked")
        started = time.monotonic()
        try:
            tei = self._awaited(self._request(service, pdf), service, started + self.seconds)
        except TryAgain:
            misses += [time.monotonic()] * (time.monotonic() - started > self.seconds / 2)
            raise
        misses.clear()
        return tei

    def _awaited(self, asking: request.Request, service: Service, end: float) -> bytes:
        while True:
            status, retry_after, body = self._answer(asking, end)
            if status in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
                return body
            if status not in (HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.TOO_MANY_REQUESTS):
                raise _refusal(status, body)
            pause = max(int(retry_after), 0.2) if re.fullmatch("[0-9]{1,9}", retry_after) else service.pause
            if time.monotonic() + pause >= end:
                raise TryAgain(f"GROBID stayed busy for as long as the limit of {self.seconds:g} seconds allows")
            time.sleep(pause)

    def _request(self, service: Service, pdf: Path) -> request.Request:
        boundary = secrets.token_hex(16)
        start = f'--{boundary}\r\nContent-Disposition: form-data; name="'
        fields = "".join(f'{start}{name}"\r\n\r\n{value}\r\n' for name, value in service.fields.items())
        file = f'{start}input"; filename="document.pdf"\r\nContent-Type: application/pdf\r\n\r\n'
        body = (fields + file).encode() + pdf.read_bytes() + f"\r\n--{boundary}--\r\n".encode()
        # Without this Accept, a header comes as BibTeX.
        headers = {"Accept": "application/xml", "Content-Type": f"multipart/form-data; boundary={boundary}"}
        return request.Request(f"{self.url.rstrip('/').removesuffix('/api')}/api/{service.name}", body, headers)

    def _answer(self, asking: request.Request, end: float) -> tuple[int, str, bytes]:
        try:
            try:
                reply = request.build_opener(_Staying, request.ProxyHandler({})).open(
                    asking, timeout=max(end - time.monotonic(), 0.1)
                )
            except HTTPError as error:
                reply = error
            with reply:
                body = bytearray()
                while piece := reply.read1(1 << 16):
                    body += piece
                    if len(body) > MOST_REPLY_BYTES:
                        raise TryAgain(f"GROBID's reply is over the limit of {MOST_REPLY_BYTES // 1_000_000} MB")
                    if time.monotonic() > end:
                        raise TimeoutError
                return reply.status, reply.headers.get("Retry-After", ""), bytes(body)
        except (OSError, HTTPException) as error:
            cause = error.reason if isinstance(error, URLError) else error
            if isinstance(cause, TimeoutError):
                raise TryAgain(f"GROBID took longer than the limit of {self.seconds:g} seconds") from error
            raise TryAgain(f"{self.url} cannot be reached ({getattr(cause, 'strerror', None) or cause})") from error


class _Staying(request.HTTPRedirectHandler):
    """Documents go to the server that the user named, and to no other."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _refusal(status: int, body: bytes) -> Exception:
    said = clean(body[:300].decode(errors="replace"))
    if fault := _FAULT_OF_THE_FILE.search(said):
        return Unreadable(f"GROBID cannot use it ({fault[0]})")
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED) or 300 <= status < 400:
        return TryAgain(f"there is no GROBID service at that address (status {status})")
    return TryAgain(f"GROBID answered with status {status}" + (f" ({said})" if said and "<" not in said else ""))
