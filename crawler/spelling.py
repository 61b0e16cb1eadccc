"""One site's ways of spelling an address, on top of those that `urls.canonical` knows of every site."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from crawler.bounds import host_of
from crawler.keys import bounded
from crawler.model import Link
from crawler.urls import canonical, fetchable, origin_of, path_of

_EXIT = re.compile(r"(?<![a-z])(?:exit|leav(?:e|ing)|goodbye|outbound|offsite|external|disclaimer|redirect)", re.I)
_TARGET = re.compile(r"[?&](?!back|return|ref|from)(?:[\w-]+=)?((?:https?|ftp)(?:(:)//|%3A%2F%2F).*)", re.IGNORECASE)
_INDEX = re.compile(r"(?<=/)(?:index|default|welcome|home)\.(?:s?html?|php|aspx?|cfm|jsp)(?=$|\?)")


@dataclass(frozen=True)
class Spelling:
    host_aliases: Mapping[str, str] = field(default_factory=dict)  # from a host as `host_of` names it, to the real one
    ignore_parameters: frozenset[str] = frozenset()  # in lower case
    ignore_case: bool = False

    def link(self, link: Link) -> Link:
        """Where it really leads: past an exit notice, on the real host, and under this site's key."""
        url = (past_exit_notice(link.url) if "?" in link.url else None) or link.url
        if self.host_aliases and (real := self.host_aliases.get(host_of(url) or "")):
            url = fetchable(f"{url.partition(':')[0]}://{real}{url[len(origin_of(url)) :]}") or url
        if url is link.url and not (self.ignore_parameters or self.ignore_case):
            return link
        return link._replace(url=url, key=self.key(url))

    def key(self, url: str) -> str:
        path, _, query = canonical(url).partition("?")
        pairs = [each for each in query.split("&") if each.partition("=")[0].lower() not in self.ignore_parameters]
        path = canonical(path.lower()) if self.ignore_case else path
        return bounded(f"{path}?{query}") if (query := "&".join(pairs)) else path


def past_exit_notice(address: str) -> str | None:
    """The address that a "you are leaving this site" page would send its reader on to."""
    if not (found := _TARGET.search(address)) or not _EXIT.search(path_of(address).rstrip("/").rpartition("/")[2]):
        return None
    is_plain = found[2] and "?" in found[1].partition("&")[0]  # then the rest of the query is the target's own
    target = found[1] if is_plain else found[1].partition("&")[0]
    return fetchable(target if found[2] else unquote(target))


def likeness(url: str) -> str:
    """What two addresses share that are probably one page. Only equal bytes prove it, so this is no key."""
    return _INDEX.sub("", canonical(url).lower().partition("://")[2].removeprefix("www."))
