"""What the three kinds of recipe share in reading an answer."""

from crawler.finding.outline import one_line
from crawler.model import MOST_LINK_TEXT, MOST_REFERENCE, Link
from crawler.urls import canonical, resolve

_MOST_BYTES = 50_000_000


class Unreadable(Exception):
    """The message is a clause, which becomes the problem of the step."""


def check_size(data: bytes) -> None:
    if len(data) > _MOST_BYTES:
        raise Unreadable(f"the answer is larger than {_MOST_BYTES // 1_000_000} MB")


def storable(text: str) -> str:
    """JSON can spell half a surrogate pair, which no database or address can hold."""
    return text.encode(errors="replace").decode()


def brief(text: str) -> str:
    return one_line(storable(text))[:MOST_LINK_TEXT].rstrip()


def address(base: str, reference: str) -> str | None:
    reference = reference.strip()
    return resolve(base, storable(reference)) if 0 < len(reference) <= MOST_REFERENCE else None


def item_links(base: str, references: list[str], title: str, description: str) -> list[Link]:
    urls = filter(None, (address(base, reference) for reference in references))
    text, around = brief(title), brief(description)
    return [Link(url, canonical(url), text, around) for url in urls]
