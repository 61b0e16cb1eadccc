"""Where the publication is to be had: its addresses, and its other versions."""

from collections.abc import Iterator
from urllib.parse import quote, unquote, urlsplit

from pymarc import Field

from catalog_match.drafting.fields import LABEL_BYTES, field, phrase
from catalog_match.drafting.model import Access
from catalog_match.fitting import clean, shortened
from catalog_match.transcription import with_period
from catalog_match.verdict import Verdict

_URL_BYTES = 9000


def other_versions(verdict: Verdict) -> Iterator[Field]:
    for version in dict.fromkeys(verdict.versions):
        title = phrase(version.title)
        number = f"(OCoLC){version.oclc_number}" if version.oclc_number else ""
        yield field(
            "776", "08", ("i", f"{version.carrier} version:"), ("t", title and with_period(title)), ("w", number)
        )


def web_links(links: tuple[Access, ...]) -> list[Access]:
    """Files first, each address once."""
    found: dict[str, Access] = {}
    for link in sorted(links, key=lambda each: each.role != "file"):
        if url := web_address(link.url):
            found.setdefault(url, Access(url, link.label, link.role))
    return list(found.values())


def web_address(url: str) -> str | None:
    """None for a local path, or an address too long for a field: cut short, it would lead nowhere."""
    url = quote(url.strip(), safe="%/:?#[]@!$&'()*+,;=", errors="replace")
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname or len(url) > _URL_BYTES:
        return None
    return url.replace(parts.netloc, parts.netloc.rpartition("@")[2], 1)  # a password has no place in a catalog


def file_name(links: tuple[Access, ...]) -> str:
    """All that is said of a local file: its folder is no one else's business."""
    local = next((link.url for link in links if link.url.startswith("file:")), "")
    return shortened(clean(unquote(local.rpartition("/")[2])), LABEL_BYTES)


def locations(links: list[Access]) -> Iterator[Field]:
    several = sum(link.role == "file" for link in links) > 1
    for link in links:
        label = shortened(clean(link.label), LABEL_BYTES) if several or link.role != "file" else ""
        yield field("856", "40" if link.role == "file" else "42", ("3", label), ("u", link.url))
