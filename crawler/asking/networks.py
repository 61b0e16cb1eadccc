"""Keeping a crawl of the public web away from this machine and its network."""

import asyncio
import ipaddress
import socket
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from aiohttp.abc import ResolveResult
from aiohttp.resolver import ThreadedResolver

from crawler.urls import fetchable

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class PrivateAddress(Exception):
    """Not an OSError, which aiohttp would take for a host that was not found."""


def is_public(number: str) -> bool:
    address = _plain(number)
    return address.is_global and not address.is_multicast


def _plain(number: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """An IPv4 address can be written inside an IPv6 one."""
    address = ipaddress.ip_address(number)
    if isinstance(address, ipaddress.IPv4Address):
        return address
    return ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address


class Guard(ThreadedResolver):
    """As the resolver, it judges the very numbers that are connected to, whatever a name stood for a moment ago."""

    def __init__(self, seeds: Sequence[str]) -> None:
        super().__init__()
        self._seeds = {urlsplit(address).hostname or "" for address in filter(None, map(fetchable, seeds))}
        self._were_public: set[str] = set()
        self._all_seeds_are_private: bool | None = None

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        if public := [each for each in found if is_public(each["host"])]:
            self._were_public.add(host)
            return public
        if not await self._may_be_private(host, [each["host"] for each in found]):
            raise PrivateAddress
        return found

    async def check(self, host: str) -> None:
        """For what no resolver of ours sees: a number, or a name that a proxy looks up, perhaps where we cannot."""
        with suppress(OSError, UnicodeError):
            await self.resolve(host)

    async def _may_be_private(self, host: str, numbers: Sequence[str]) -> bool:
        if host in self._were_public:
            return False
        if host in self._seeds:
            return True
        if self._all_seeds_are_private is None:
            self._all_seeds_are_private = all(await asyncio.gather(*map(self._is_private_seed, self._seeds)))
        # Cloud machines keep their credentials at a link-local address.
        return self._all_seeds_are_private and not any(_plain(number).is_link_local for number in numbers)

    async def _is_private_seed(self, host: str) -> bool:
        try:
            found = await super().resolve(host, 0, socket.AF_UNSPEC)
        except (OSError, UnicodeError):
            return False
        return host not in self._were_public and not any(is_public(each["host"]) for each in found)
