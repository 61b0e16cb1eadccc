"""Where a crawl may go."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from crawler.urls import DEFAULT_PORTS, canonical, fetchable, origin_of, path_of

USUAL_SITEMAP = "/sitemap.xml"


def host_of(url: str) -> str | None:
    """The host of a web or FTP address, without "www." and with its port unless that is the usual one."""
    address = fetchable(url)
    if address is None or address.startswith("file:"):
        return None
    host = address.split("/", 3)[2]
    # A numeric address has no twin.
    return host[4:] if host.startswith("www.") and not host.partition(":")[0][-1].isdigit() else host


def spellings_of_host(named: str) -> set[str]:
    """For "host", "host:port" or an address. Empty if it is none of these."""
    urls = [named] if "://" in named else [f"{scheme}://{named.strip()}" for scheme in DEFAULT_PORTS]
    return set(filter(None, map(host_of, urls)))


@dataclass(frozen=True, slots=True)
class Pattern:
    """The start of a path and query, as in robots.txt: `*` is any text and a last `$` the end. A host may go first."""

    text: str
    host: str | None
    pieces: tuple[str, ...]
    is_whole: bool

    @classmethod
    def parse(cls, given: str) -> "Pattern":
        text = given.strip().removesuffix("$")
        if re.search(r"[,;]\s*[/*]", text):
            raise ValueError(f'"{given}" looks like several paths; give each by itself')
        is_on_any_host = text.startswith(("/", "*"))
        if is_on_any_host:
            address = fetchable("http://any" + ("" if text.startswith("/") else "/") + text)
        else:
            address = fetchable(text if "://" in text else f"http://{text}")
        host = host_of(address) if address else None
        if address is None or host is None or not (is_on_any_host or "." in host or ":" in host or "://" in text):
            raise ValueError(f'"{given}" is not a path; write one such as "/news/", "*.zip$" or "agency.gov/news/"')
        path = _folded(address[len(origin_of(address)) :])
        pieces = (path[1:] if text.startswith("*") else path).split("*")
        return cls(given.strip(), None if is_on_any_host else host, tuple(pieces), given.strip().endswith("$"))

    def matches(self, address: str) -> bool:
        if self.host and self.host != host_of(address):
            return False
        path, (first, *rest) = _folded(address[len(origin_of(address)) :]), self.pieces
        if not path.startswith(first):
            return False
        position = len(first)
        for piece in rest:  # with no backtracking, so that no address can make it slow
            if (position := path.find(piece, position)) < 0:
                return False
            position += len(piece)
        return not self.is_whole or (path.endswith(rest[-1]) if rest else position == len(path))


def _folded(path: str) -> str:
    """Sites link to one folder in several cases, and an exclusion must not leak by that or by an escape."""
    return unquote(path).lower()


@dataclass(frozen=True)
class Bounds:
    seeds: tuple[str, ...]
    hosts: tuple[str, ...] = ()  # besides those of the seeds, each as "host" or "host:port"
    subdomains: bool = False
    paths: tuple[Pattern, ...] = ()  # if any are for a host, nothing else on it is fetched
    exclude: tuple[Pattern, ...] = ()
    document_hops: int = 0

    def allows(self, url: str) -> bool:
        address = fetchable(url)
        return address is not None and self.objection(address) is None

    def has_host(self, url: str) -> bool:
        """Whether it is on a named host, or on its twin with or without "www."."""
        host = host_of(url)
        return host in self._hosts or bool(host and self.subdomains and host.endswith(self._domains))

    def objection(self, address: str, hops: int = 0, *, is_sitemap: bool = False) -> str | None:
        """Why an address in its fetchable form may not be fetched. A sitemap need not be among the allowed paths."""
        is_own = self.has_host(address)
        if not is_own and not (0 < hops <= self.document_hops and host_of(address)):
            return f"{address.split('/')[2]} is not among the named hosts"
        if not (self.paths or self.exclude) or canonical(address) in self._seed_keys:
            return None
        if any(each.matches(address) for each in self.exclude):
            return "its path is excluded"
        if not is_own or is_sitemap or address == origin_of(address) + USUAL_SITEMAP:
            return None
        paths = [each for each in self.paths if each.host in (None, host_of(address))]
        is_within = any(each.matches(address) or each.matches(address + "/") for each in paths)
        return "it is outside the allowed paths" if paths and not is_within else None

    @cached_property
    def _hosts(self) -> frozenset[str]:
        return frozenset(host for named in (*self.seeds, *self.hosts) for host in spellings_of_host(named))

    @cached_property
    def _domains(self) -> tuple[str, ...]:
        """Not a bare ending such as "gov", which the seed www.gov would give."""
        return tuple(f".{host}" for host in self._hosts if "." in host or host.startswith("localhost"))

    @cached_property
    def _seed_keys(self) -> frozenset[str]:
        return frozenset(map(canonical, self.seeds))


def section_of(url: str) -> str:
    """Its host and top folder, in the form of a `Pattern`. A script at the top that takes a query is one too."""
    first, *rest = path_of(url).split("/")[1:]
    if rest:
        return f"{host_of(url)}/{first}/"
    return f"{host_of(url)}/{first}?*" if first and "?" in url else f"{host_of(url)}/"
