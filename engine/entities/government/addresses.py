"""What a cited address says: whose it is, and whether it can be that of one publication."""

import re
from dataclasses import dataclass

from engine.metadata.values.places import is_state

_ADDRESS = re.compile(r"(?i)(?:(?:https?|ftp)://|www\.)[^\s<>\"“”]+")
_PARTS = re.compile(r"(?:https?://web\.archive\.org/web/\w+/)?(?:\w+://)?([^/?#:]*)[^/?#]*([^?#]*)(\??[^#]*)")
_DOCUMENT = re.compile(r"\.(?:pdf|docx?|rtf|txt|epub|ps)\b|/download(?:/|$)")
_OTHER_FILE = re.compile(r"\.(?:zip|gz|csv|xlsx?|xml|json|xsd|mp[34]|jpe?g|png)$")
_ONE_ITEM = re.compile(
    r"/(?:pubs?|publications?|reports?|products?|biblio|purl|citations?|treesearch|view|handle|gpo|pkg|details)/.*\d"
    r"|/(?:publications|reports)/(?:.*/)?\w+-[\w-]+/?$|dockey=|direntryid=|\bad[ab]?\d{6}"
)
_INDEX_PAGE = re.compile(r"/(?:index|default|home|main)\.\w+$")
_FEDERAL_ENDINGS = (".gov", ".mil", ".fed.us")
# Cities, counties and states have addresses under .gov too.
_LOCAL = re.compile(
    r"city|county|town(?:of|ship)|village|borough|^(?:mass|nyc|sf|seattle|chicago|boston|portland|phoenix|denvergov)$"
    r"|^[a-z]{1,2}dot$|^(?:penn|conn|cal)dot$|-nsn$|^(?:ny|ca|tx|nc|nj)(?:serda|courts?|senate|deq|dhhs|leg)$"
)
_TOWN_IN_A_STATE = re.compile(r"[a-z-]{6,}(?:tx|ny|nj|fl|az|nc|nh|nm|nv|wv|wy|vt|wi|ky|tn|mn)")
# What these hold is mostly journal articles, laws and dockets.
_OF_OTHERS = re.compile(
    r"(?:^|\.)(?:ncbi\.nlm\.nih|pubmed|pubmedcentral\.nih|clinicaltrials|federalregister|ecfr|regulations|uscode\.house"
    r"|supremecourt|uscourts|patft\.uspto|par\.nsf|lanl\.arxiv|xxx\.lanl)\.gov$"
)
# The DOI prefixes under which agencies register their own reports.
_FEDERAL_DOI = re.compile(
    r"10\.(?:3133|6028(?!/jres)|2172|2737(?!/rds)|25923|7289|21949|21236|21079|26616|15620|36967|32747|7930)/"
)


@dataclass(frozen=True, slots=True)
class Address:
    url: str
    host: str
    path: str  # in lower case, with the query

    @property
    def is_governmental(self) -> bool:
        return bool(re.search(r"\.(?:gov|mil|gouv|gob|govt|gc|europa|state\.\w\w)(?:\.\w\w)?$", self.host))

    @property
    def is_federal(self) -> bool:
        if not self.host.endswith(_FEDERAL_ENDINGS):
            return False
        owner = self.host.split(".")[-2]
        is_local = is_state(owner) or _LOCAL.search(owner) or _TOWN_IN_A_STATE.fullmatch(owner)
        return owner == "va" or self.host.endswith(".mil") or not is_local

    @property
    def holds_others_work(self) -> bool:
        return bool(_OF_OTHERS.search(self.host))

    @property
    def is_home_page(self) -> bool:
        """Of a site, or of one of its sections."""
        return _INDEX_PAGE.sub("", self.path).strip("/").count("/") == 0 and not self.is_of_a_document

    @property
    def is_of_a_document(self) -> bool:
        """A file of text, or a repository's page for one."""
        return bool(_DOCUMENT.search(self.path) or _ONE_ITEM.search(self.path)) and not _OTHER_FILE.search(self.path)


def address_in(url: str | None, text: str) -> Address | None:
    if not (url := url or next(iter(_ADDRESS.findall(text)), "").rstrip(".,;)]")):
        return None
    host, path, query = found.groups() if (found := _PARTS.match(url.lower())) else ("", "", "")
    if host.endswith("doi.org") or "." not in host:
        return None
    return Address(url if "://" in url else f"https://{url}", host.removeprefix("www.").rstrip("."), path + query)


def without_addresses(text: str) -> str:
    return _ADDRESS.sub(" ", text)


def is_federal_doi(doi: str) -> bool:
    return bool(_FEDERAL_DOI.match(doi.lower()))
