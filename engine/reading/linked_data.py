"""What a web page's JSON-LD says of the page's own work, and not of its site, its owner or the works that it lists."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

_MOST_CHARACTERS = 1_000_000
_MOST_SCRIPTS = 20
_WORK = re.compile(
    r"\w*(?:Article|Posting|Report)|Book|Chapter|Thesis|CreativeWork|Guide|HowTo|Dataset|Legislation|Map"
    r"|\w*DigitalDocument|Publication(?:Issue|Volume)"
)
_PAGE = re.compile(r"\w+Page")
_WRAPPING = re.compile(r"\A\s*(?://\s*|/\*\s*)?(?:<!\[CDATA\[|<!--)(?:\s*\*/)?")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>")
_KEYS = {
    "ld.author": ("author", "creator"),
    "ld.published": ("datePublished", "dateCreated"),
    "ld.modified": ("dateModified",),
    "ld.publisher": ("publisher", "sourceOrganization"),
    "ld.description": ("abstract", "description"),
    "ld.isbn": ("isbn",),
    "ld.number": ("reportNumber",),
    "ld.language": ("inLanguage",),
}

_Node = dict[str, Any]


def linked_data(scripts: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Properties, by name. A script that is not JSON is passed over, as browsers do."""
    nodes = [node for script in list(scripts)[:_MOST_SCRIPTS] for node in _nodes(script)]
    by_id = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str)}
    if (own := _own(nodes, by_id)) is None:
        return
    yield from (("ld.type", kind) for kind in _types(own))
    for name, keys in {"ld.title": ("headline", "name"), **_KEYS}.items():
        values = next(filter(None, (_texts(own.get(key), by_id) for key in keys)), [])
        yield from ((name, html.unescape(_TAG.sub(" ", value))) for value in values)


def declared_trail(scripts: Iterable[str]) -> list[str]:
    """The names in its first BreadcrumbList."""
    nodes = [node for script in list(scripts)[:_MOST_SCRIPTS] if "BreadcrumbList" in script for node in _nodes(script)]
    nodes += [inner for node in nodes for inner in _objects(node.get("breadcrumb"))]
    trail = next((node for node in nodes if "BreadcrumbList" in _types(node)), {})
    steps = sorted(_objects(trail.get("itemListElement")), key=_position)
    names = (name for step in steps for name in _texts([step, *_objects(step.get("item"))], {})[:1])
    return [html.unescape(_TAG.sub(" ", name)) for name in names]


def _position(step: _Node) -> int:
    position = str(step.get("position"))[:9]
    return int(position) if position.isdecimal() else 0


def _nodes(script: str) -> list[_Node]:
    text = _WRAPPING.sub("", script[:_MOST_CHARACTERS]).strip()
    try:
        data, _ = json.JSONDecoder(strict=False).raw_decode(text)
    except (ValueError, RecursionError):
        return []
    return [node for top in _objects(data) for node in (top, *_objects(top.get("@graph")))]


def _own(nodes: list[_Node], by_id: dict[str, _Node]) -> _Node | None:
    """The work that the page says it is about, else its only work, else the page itself."""
    pages = [node for node in nodes if _is(node, _PAGE)]
    main = [_resolved(each, by_id) for page in pages for each in _objects(page.get("mainEntity"))]
    works = [node for node in nodes if _is(node, _WORK)]
    claims = [node for node in works if node.get("mainEntityOfPage")]
    for found in ([node for node in main if _is(node, _WORK)], claims, works):
        # Two modules of one site often describe the same work.
        if len({str(node.get("headline") or node.get("name")) for node in found}) == 1:
            return max(found, key=len)
    return next(iter(pages), None)


def _texts(value: object, by_id: dict[str, _Node]) -> list[str]:
    named = (_name(_resolved(each, by_id)) if isinstance(each, dict) else each for each in _several(value))
    return [str(each) for each in named if type(each) in (str, int) and not str(each).startswith("http") and each]


def _name(node: _Node) -> object:
    parts = (part for key in ("givenName", "familyName") if isinstance(part := node.get(key), str))
    return node.get("name") or node.get("@value") or " ".join(parts)


def _resolved(node: _Node, by_id: dict[str, _Node]) -> _Node:
    return by_id.get(str(node.get("@id")), {}) | node


def _is(node: _Node, kinds: re.Pattern[str]) -> bool:
    return any(kinds.fullmatch(kind) and kind != "JobPosting" for kind in _types(node))


def _types(node: _Node) -> list[str]:
    return [re.split("[/:]", kind[:100])[-1] for kind in _several(node.get("@type")) if isinstance(kind, str)]


def _objects(value: object) -> list[_Node]:
    return [each for each in _several(value) if isinstance(each, dict)]


def _several(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
