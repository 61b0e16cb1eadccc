"""URLs and DOIs."""

import re
from urllib.parse import unquote

_SCHEME = re.compile(r"(?:https?|ftp)://(?:www\.)?", re.IGNORECASE)
_RESOLVER = re.compile(r"(?:(?:dx\.)?doi\.org/|doi: ?)(?=10\.)")
_PURL_HOSTS = ("purl.fdlp.gov/", "purl.access.gpo.gov/")


def url_key(url: str) -> str | None:
    """None for what is no web address. The query is kept: it often is all that tells two files apart."""
    if not (scheme := _SCHEME.match(url := url.strip())):
        return None
    address = unquote(url[scheme.end() :].partition("#")[0]).casefold().rstrip("/")
    if _RESOLVER.match(address):
        return doi_key(address)
    return "url " + address.replace(_PURL_HOSTS[1], _PURL_HOSTS[0])


def doi_key(doi: str) -> str:
    return "doi " + _RESOLVER.sub("", _SCHEME.sub("", doi.strip().casefold()))


def is_doi(key: str) -> bool:
    return key.startswith("doi ")


def is_purl(key: str) -> bool:
    return key.startswith("url " + _PURL_HOSTS[0])
