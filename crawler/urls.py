"""Addresses: the form in which one is fetched, and the key under which its spellings are one."""

import re
from functools import lru_cache
from urllib.parse import SplitResult, quote, unquote_to_bytes, urljoin, urlsplit

from w3lib.url import canonicalize_url, safe_url_string

from crawler.keys import bounded

DEFAULT_PORTS = {"http": 80, "https": 443, "ftp": 21}
INDEX_PAGE = "index.html"

_HOST = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*|[0-9a-f]*:[0-9a-f:.]+")
_LOOPBACK = re.compile(r"\w+://(?:(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?/")
_EDGES = "".join(map(chr, range(0x21)))
# Not "sid" or "session": those as often name a series, or a session of Congress.
_TOKEN = re.compile(
    r"(?:utm_\w*|fbclid|[gdy]clid|[gw]braid|msclkid|_ga|_gl|mc_[ce]id|_hsenc|_hsmi|mkt_tok"
    r"|jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken)=|sess(?:ion)?_?id=[\w-]{16}",
    re.IGNORECASE,
)
_PATH_TOKEN = re.compile(r";jsessionid=[^/;]*|/\((?:[a-z]\([a-z0-9]{24}\))+\)(?=/)", re.IGNORECASE)
# Most links need no mending, and telling so costs a fiftieth of mending them.
_PLAIN_PATH = r"(?:[\w~-][\w.~-]*+/)*+(?:[\w~-][\w.~-]*+)?"
_PLAIN = re.compile(
    rf"https?://[a-z0-9-]{{1,63}}(?:\.[a-z0-9-]{{1,63}})*+(?::(?:[1-9]\d{{3}}|[1-5]\d{{4}}|6[0-4]\d{{3}}))?/{_PLAIN_PATH}",
    re.ASCII,
)
_PLAIN_REFERENCE = re.compile(rf"/?{_PLAIN_PATH}", re.ASCII)


def canonical(url: str) -> str:
    """The key of an address. What is no address is its own key. `/a` and `/a/` stay apart, as servers keep them."""
    return bounded(url if _PLAIN.fullmatch(url) and not url.endswith(INDEX_PAGE) else _canonical(url))


@lru_cache(maxsize=4096)
def _canonical(url: str) -> str:
    address = fetchable(url)
    if address is None:
        return url
    parts = urlsplit(address)
    if parts.scheme == "file":
        parts = parts._replace(query="")
    else:
        parts = urlsplit(canonicalize_url(address))
        query = "&".join(pair for pair in parts.query.split("&") if not _TOKEN.match(pair))
        parts = parts._replace(path=_without_dots(_PATH_TOKEN.sub("", parts.path)), query=query)
    if parts.path.endswith("/" + INDEX_PAGE):
        parts = parts._replace(path=parts.path.removesuffix(INDEX_PAGE))
    return parts.geturl()


def fetchable(url: str, encoding: str = "utf-8") -> str | None:
    """An http(s), ftp or file address as a browser would ask for it: in ASCII, with no fragment and no password.

    `encoding` is that of the page that holds it, in which a query is sent. None if it is no such address.
    """
    return url if _PLAIN.fullmatch(url) else _fetchable(url, encoding)


@lru_cache(maxsize=4096)
def _fetchable(url: str, encoding: str) -> str | None:
    try:
        parts = urlsplit(_tidy(url))
        if parts.scheme == "file" and parts.path.startswith("/"):
            path = quote(unquote_to_bytes(parts.path), safe="/:")
            return f"file://{quote(parts.netloc.lower())}{_without_dots(path)}"
        if parts.scheme not in DEFAULT_PORTS or not parts.netloc:
            return None
        parts = urlsplit(safe_url_string(parts.geturl(), encoding))
        return parts._replace(netloc=_authority(parts), path=_without_dots(parts.path)).geturl()
    except ValueError:
        return None


def resolve(base: str, reference: str, encoding: str = "utf-8") -> str | None:
    """Where a link leads. Only a file may lead to a file."""
    if reference and _PLAIN_REFERENCE.fullmatch(reference) and (starts := _plain_starts(base)):
        return starts[reference[0] != "/"] + reference
    reference = _tidy(reference)
    if base.startswith("file:") and reference.startswith("//"):
        reference = "https:" + reference
    try:
        address = fetchable(urljoin(base, reference), encoding)
    except ValueError:
        return None
    return address if address and (not address.startswith("file:") or base.startswith("file:")) else None


@lru_cache(maxsize=8)
def _plain_starts(base: str) -> tuple[str, str] | None:
    """Its origin and its folder, if they need no mending."""
    address = base.partition("?")[0]
    return (origin_of(address), address[: address.rfind("/") + 1]) if _PLAIN.fullmatch(address) else None


def origin_of(address: str) -> str:
    """Its scheme, host and port. This and the next take an address in its fetchable form."""
    return address[: address.find("/", address.find("//") + 2)]


def path_of(address: str) -> str:
    return address[len(origin_of(address)) :].partition("?")[0]


def is_loopback(address: str) -> bool:
    return bool(_LOOPBACK.match(address))


def is_web(address: str) -> bool:
    """For an address in its fetchable form."""
    return address.startswith(("http://", "https://"))


def _tidy(url: str) -> str:
    path, mark, query = url.partition("#")[0].strip(_EDGES).partition("?")
    return path.replace("\\", "/") + mark + query


def _authority(parts: SplitResult) -> str:
    host = (parts.hostname or "").removesuffix(".")
    if not _HOST.fullmatch(host):
        raise ValueError(f"{host} is not a host name")
    host = f"[{host}]" if ":" in host else host
    return host if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f"{host}:{parts.port}"


def _without_dots(path: str) -> str:
    kept: list[str] = []
    dots = ""
    for segment in path.split("/")[1:]:
        dots = segment.lower().replace("%2e", ".")
        if dots == "..":
            del kept[-1:]
        elif dots != ".":
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if dots in (".", "..") else kept)
