"""Fields, the searches that they make, and their encoding as a query."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote_plus, urlencode

Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    choices: tuple[tuple[str, ...], ...]  # one for each search; its values are sent together, like ticked boxes


def searches(fields: Sequence[Field]) -> Iterator[Pairs]:
    for choices in itertools.product(*(field.choices for field in fields)):
        yield [(field.name, value) for field, values in zip(fields, choices, strict=True) for value in values]


def with_pairs(query: str, pairs: Pairs, encoding: str = "utf-8") -> str:
    """The pairs replace those of the same name. The rest keeps its bytes, whatever its encoding."""
    added = urlencode(pairs, encoding=encoding, errors="xmlcharrefreplace", quote_via=quote)
    names = {_name(part) for part in added.split("&") if part}
    kept = [part for part in query.split("&") if _name(part) not in names]
    return "&".join(filter(None, [*kept, added]))


def with_query(url: str, pairs: Pairs, encoding: str = "utf-8") -> str:
    path, _, query = url.partition("?")
    query = with_pairs(query, pairs, encoding)
    return f"{path}?{query}" if query else path


def _name(part: str) -> str:
    return unquote_plus(part.partition("=")[0], "latin-1")
