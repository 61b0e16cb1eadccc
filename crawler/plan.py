"""What a crawl may fetch, and how it behaves."""

from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

from crawler.urls import DEFAULT_PORTS, fetchable, is_web


@dataclass(frozen=True, slots=True)
class Plan:
    seeds: tuple[str, ...]
    hosts: tuple[str, ...] = ()  # besides those of the seeds, each as "host" or "host:port"
    delay: float = 1.0  # seconds between requests to a host; its Crawl-delay can only lengthen that
    contact: str = ""
    product: str = "govharvest"  # "name" or "name/version"
    max_file_bytes: int = 500_000_000
    max_depth: int = 30
    timeout: float = 180  # seconds for which a server may be silent
    follows_links: bool = True  # if not, only the seeds are fetched, and what they redirect to

    def allows(self, url: str) -> bool:
        """Whether this is a web address on a named host, or on its twin with or without "www."."""
        return host_of(url) in _named_hosts(self.seeds, self.hosts)

    @property
    def user_agent(self) -> str:
        agent = f"{self.product} (+{self.contact})" if self.contact.strip() else self.product
        return " ".join("".join(c if " " <= c <= "~" else " " for c in agent).split())


def host_of(url: str) -> str | None:
    """The host of a web address, without "www." and with its port unless that is the usual one."""
    address = fetchable(url)
    if address is None or not is_web(address):
        return None
    parts = urlsplit(address)
    # A numeric address has no twin.
    return parts.netloc if (parts.hostname or "")[-1].isdigit() else parts.netloc.removeprefix("www.")


@lru_cache(maxsize=16)
def _named_hosts(seeds: tuple[str, ...], hosts: tuple[str, ...]) -> frozenset[str]:
    urls = [host if "://" in host else f"{scheme}://{host.strip()}" for host in hosts for scheme in DEFAULT_PORTS]
    return frozenset(filter(None, map(host_of, [*seeds, *urls])))
