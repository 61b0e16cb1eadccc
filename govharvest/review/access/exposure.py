"""Where a server listens and what it is called, and what follows from that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from typing import NamedTuple

from govharvest.errors import WrongCall

_NAME = r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}"
_ORIGIN = re.compile(rf"(https?)://(?:({_NAME})|\[([0-9a-f:.]+)\])(?::([0-9]{{1,5}}))?")
_PORTS = {"http": 80, "https": 443}


class Origin(NamedTuple):
    scheme: str
    name: str
    port: int

    def __str__(self) -> str:
        name = f"[{self.name}]" if ":" in self.name else self.name
        return f"{self.scheme}://{name}" + ("" if self.port == _PORTS[self.scheme] else f":{self.port}")


def origin_of(text: str) -> Origin | None:
    if not (found := _ORIGIN.fullmatch(text.lower())):
        return None
    scheme, name, address, port = found.groups()
    return Origin(scheme, name or address, int(port or _PORTS[scheme]))


def is_loopback(name: str) -> bool:
    """No name is looked up, since its answer could change."""
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


@dataclass(frozen=True, slots=True)
class Exposure:
    host: str = "127.0.0.1"
    names: tuple[str, ...] = ()
    public: Origin | None = None  # of a proxy in front
    tls: bool = False

    @property
    def reaches_others(self) -> bool:
        return bool(self.public) or not all(map(is_loopback, (self.host, *self.names)))

    @property
    def is_encrypted(self) -> bool:
        """As the browser sees it."""
        return self.public.scheme == "https" if self.public else self.tls

    def answers_to(self, name: str) -> bool:
        return is_loopback(name) or name in self._own_names

    def origins(self, asked: Origin) -> set[Origin]:
        """Those of our own pages, for a request to this one. A proxy may pass its Host on, or send ours."""
        if not self.public:
            return {asked}
        return {self.public} if asked.name == self.public.name else {self.public, asked}

    def address(self, port: int) -> str:
        name = next(iter(self._own_names), "localhost")
        return f"{self.public or Origin('https' if self.tls else 'http', name, port)}/"

    def cautions(self) -> list[str]:
        found = []
        if not self._own_names:
            found.append("It answers only to localhost; give the name or address that people will type with --name.")
        if self._is_overheard:
            found.append(
                "Passwords will cross the network unencrypted; give --certificate and --key, or listen on loopback "
                "behind a proxy and give its https address with --public-url."
            )
        return found

    @property
    def _is_overheard(self) -> bool:
        is_open_to_network = not (self.tls or is_loopback(self.host))
        return is_open_to_network or (self.reaches_others and not self.is_encrypted)

    @property
    def _own_names(self) -> list[str]:
        listening = [] if self.host in ("0.0.0.0", "::") else [self.host]
        return [*([self.public.name] if self.public else []), *self.names, *listening]


def exposure_of(host: str, names: Sequence[str] = (), public_url: str | None = None, tls: bool = False) -> Exposure:
    public = origin_of(public_url.removesuffix("/")) if public_url else None
    if public_url is not None and not (public and 0 < public.port < 2**16):
        raise WrongCall(f'--public-url "{public_url}" must be like https://desk.library.example, with no path.')
    host = _tidy_name("--host", host)
    given = tuple(_tidy_name("--name", each) for each in names)
    return Exposure("127.0.0.1" if host == "localhost" else host, given, public, tls)


def _tidy_name(option: str, given: str) -> str:
    try:
        return str(ip_address(given.strip("[]")))
    except ValueError:
        if re.fullmatch(_NAME, given.lower()):
            return given.lower()
    raise WrongCall(f'{option} "{given}" must be one host name or IP address, with no scheme, port or wildcard.')
