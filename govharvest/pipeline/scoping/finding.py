"""From what a person types (an address, a path or a publication's id) to the files that the workspace holds."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from sqlalchemy import Connection

from crawler.model import Link
from crawler.urls import canonical, fetchable
from engine.context import Agency
from govharvest.errors import WrongCall
from govharvest.pipeline.contexts import stored_context
from govharvest.pipeline.harvesting.planning import spelling_of
from govharvest.pipeline.names import PUBLICATION_ID
from govharvest.workspace import addresses, publications
from govharvest.workspace.addresses import Address
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.examples import Specimen
from govharvest.workspace.links import Links
from govharvest.workspace.settings import AgencySettings, Settings

_HOST_FIRST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?/|[\w.-]+\.(?:gov|mil|us|org|edu|com|net)$|[\w.-]+:\d+$")


def keys_for(given: str, agency: AgencySettings | None = None) -> list[str]:
    """Its own key, then those of the spellings that sites treat as the same page."""
    given = given.strip().strip("<>")
    if "://" not in given:
        is_address = _HOST_FIRST.match(given) and not Path(given).exists()
        given = f"https://{given}" if is_address else Path(given).resolve().as_uri()
    if (address := fetchable(given)) is None:
        raise WrongCall(f"{given} is neither a web address, a file nor the id of a publication.")
    key = canonical(address)
    if key.startswith("file:"):
        return [key]
    parts = urlsplit(spelling_of(agency).link(Link(address, key)).key)
    bare = parts.netloc.removeprefix("www.")
    spellings = (
        parts._replace(scheme=scheme, netloc=host, path=path).geturl()
        for path in (parts.path, parts.path.rstrip("/") or "/", parts.path.rstrip("/") + "/")
        for host in (parts.netloc, bare, f"www.{bare}")
        for scheme in (parts.scheme, "https", "http")
    )
    return list(dict.fromkeys([*spellings, key]))


def no_path(given: str) -> str:
    """For what comes in a request. `keys_for` would look for anything else among this machine's files."""
    if "://" not in given and not PUBLICATION_ID.fullmatch(given.strip()):
        raise WrongCall(f'"{given[:80]}" is neither a whole address, with its https://, nor the id of a publication.')
    return given


class Finder:
    def __init__(self, connection: Connection, agencies: Sequence[StoredAgency], settings: Settings) -> None:
        self._connection, self._settings = connection, settings
        self._agencies = {agency.id: agency for agency in agencies}
        self._links: dict[int, Links] = {}

    def files(self, given: str) -> list[Address]:
        """For an id, all the files of that publication; else what the address leads to, for each agency."""
        found: list[Address | None] = []
        for agency in self._agencies.values():
            if not PUBLICATION_ID.fullmatch(given):
                first = addresses.find_first(
                    self._connection, agency.id, keys_for(given, self._settings.agency(agency.name))
                )
                found.append(first and addresses.followed(self._connection, first)[-1])
            elif publication := publications.by_id(self._connection, agency.id, given):
                for file in publication.files:
                    now = addresses.find(self._connection, agency.id, file.key)
                    found.append(now if now and {now.sha256, now.text_digest} & {*file.marks} else None)
        return list(filter(None, found))

    def specimens(self, given: str) -> list[Specimen]:
        """Raises LookupError with a clause that says why there are none."""
        if not (found := self.files(given)):
            raise LookupError("the workspace does not hold it")
        if not (assessed := [each for each in found if each.rules_say]):
            raise LookupError(found[0].problem or "it is gone, redirects elsewhere or has not been assessed yet")
        return list(map(self.specimen, assessed))

    def specimen(self, file: Address) -> Specimen:
        assert file.sha256 and file.rules_say
        if file.agency_id not in self._links:
            self._links[file.agency_id] = Links(self._connection, file.agency_id)
        context = stored_context(self._connection, self._links[file.agency_id], file, self._owner(file))
        return Specimen(file.url, file.sha256, file.charset, context, file.text_digest, file.rules_say)

    def _owner(self, file: Address) -> Agency | None:
        name = self._agencies[file.agency_id].real_name
        return self._settings.identify(name) if name else None
