"""Anonymous FTP. A folder's answer is the list of its names, one to a line."""

import ftplib
import time
from collections.abc import Iterator
from contextlib import closing
from urllib.parse import quote, unquote, urlsplit

from crawler.archiving.answers import TIMEOUTS_IN_ALL, Answer, NoAnswer
from crawler.archiving.disk import Disk
from crawler.archiving.streams import PIECE
from crawler.model import Link
from crawler.obstacles import Obstacle
from crawler.urls import canonical

_NAMES = "latin-1"  # which carries any byte of a name unchanged
_MOST_NAMES = 100_000


class IsFolder(Exception):
    """The address lacks its last slash."""


def retrieve(answer: Answer, number: str, limit: int, disk: Disk, timeout: float) -> None:
    """Fill in the answer's body from the server with this IP number. It blocks."""
    parts = urlsplit(answer.url)
    path = unquote(parts.path, _NAMES)
    if "\r" in path or "\n" in path:
        raise NoAnswer("it is not a valid FTP address", is_lasting=True)
    # ftplib opens data connections to the same number, whatever address the server names.
    with closing(ftplib.FTP(timeout=timeout, encoding=_NAMES)) as server:
        deadline = time.monotonic() + timeout * TIMEOUTS_IN_ALL
        for piece in _pieces(server, number, parts.port or 21, path, answer):
            if time.monotonic() > deadline:
                answer.truncated = "time"
            if answer.truncated == "time" or not answer.add(piece, limit, disk):
                return


def _pieces(server: ftplib.FTP, number: str, port: int, path: str, answer: Answer) -> Iterator[bytes]:
    """A generator, so that an error in writing the body is not caught as the server's."""
    try:
        server.connect(number, port)
        _log_in(server)
        server.voidcmd("TYPE I")
        if path.endswith("/"):
            server.cwd(path)
        try:
            channel = server.transfercmd("NLST" if path.endswith("/") else f"RETR {path}")
        except ftplib.error_perm:
            if path.endswith("/"):  # as some servers say that a folder is empty
                return
            server.cwd(path)
            raise IsFolder from None
        with channel:
            answer.truncated = "disconnect"  # until the server says that it has sent all
            while piece := channel.recv(PIECE):
                yield piece
        server.voidresp()
        answer.truncated = ""
    except ftplib.error_perm as error:
        if not answer.truncated:
            raise _refusal(str(error)) from error
    except (ftplib.Error, OSError, EOFError, ValueError) as error:
        if not answer.truncated:
            raise NoAnswer("the FTP server did not answer, or is busy") from error


def _log_in(server: ftplib.FTP) -> None:
    try:
        server.login()
    except ftplib.error_perm as error:
        raise NoAnswer("the FTP server wants a login", Obstacle.LOGIN, status=401, is_lasting=True) from error


def _refusal(reply: str) -> NoAnswer:
    """FTP has one code for what is missing and what is forbidden."""
    if not reply.startswith("550") or any(word in reply.lower() for word in ("denied", "permission", "privilege")):
        return NoAnswer("the FTP server refused it", Obstacle.REFUSED, status=403, is_lasting=True)
    return NoAnswer("the FTP server has no such file", Obstacle.DEAD, status=404, is_lasting=True)


def listed(folder: str, listing: bytes) -> tuple[Link, ...]:
    names = (line.rstrip(b"/").rpartition(b"/")[2] for line in listing.splitlines()[:_MOST_NAMES])
    urls = (folder + quote(name) for name in names if name and not name.startswith(b"."))
    return tuple(Link(url, canonical(url), navigation=True) for url in urls)
