"""JSON from a stranger, and the dotted paths and templates that pick from it."""

import json
import math
import re
from typing import Any
from urllib.parse import quote

from crawler.finding.pages import decode
from crawler.recipes.reading import Unreadable, check_size

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_MOST_DIGITS = 300
_MOST_DEPTH = 100


def parse(data: bytes, charset: str | None) -> Any:
    check_size(data)
    try:
        value = json.loads(decode(data, charset)[1], strict=False, parse_int=_integer, parse_float=_fraction)
    except (ValueError, LookupError):
        raise Unreadable("the answer is not JSON") from None
    except RecursionError:
        raise Unreadable("the answer is nested too deeply") from None
    if is_too_deep(value):
        raise Unreadable("the answer is nested too deeply")
    return value


def is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(_MOST_DEPTH):
        groups = (node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list))
        level = [child for group in groups for child in group]
    return bool(level)


def find(value: Any, path: str) -> list[Any]:
    """All that the path reaches, through any lists on the way. A number picks one member of a list."""
    if path in ("", "."):
        return [value]
    if isinstance(value, list):
        first, _, rest = path.partition(".")
        if first.isdecimal() and len(first) < 10:
            return find(value[int(first)], rest) if int(first) < len(value) else []
        return [found for member in value for found in find(member, path)]
    if not isinstance(value, dict):
        return []
    key = path  # the longest first, since keys such as "dc.title" hold dots of their own
    while key and key not in value:
        key = key.rpartition(".")[0]
    return find(value[key], path[len(key) + 1 :]) if key else []


def texts(value: Any, path: str) -> list[str]:
    members = (member for found in find(value, path) for member in (found if isinstance(found, list) else [found]))
    return [text for member in members if type(member) in (str, int, float) and (text := str(member).strip())]


def fill(template: str, item: Any) -> str | None:
    """None if the item lacks a field, or has one that would climb the path."""
    values = {path: next(iter(texts(item, path)), "") for path in PLACEHOLDER.findall(template)}
    if any(value in ("", ".", "..") for value in values.values()):
        return None
    return PLACEHOLDER.sub(lambda found: quote(values[found[1]], safe="", errors="replace"), template)


def put(body: str, path: str, value: Any) -> str:
    """The JSON object `body`, with the value at that path."""
    top = table = json.loads(body)
    *outer, last = [path] if path in top else path.split(".")
    for key in outer:
        if not isinstance(table.get(key), dict):
            table[key] = {}
        table = table[key]
    table[last] = value
    return json.dumps(top)


def _integer(digits: str) -> int:
    if len(digits) > _MOST_DIGITS:
        raise Unreadable("the answer holds a number that is too large")
    return int(digits)


def _fraction(digits: str) -> float:
    if math.isinf(number := float(digits)):
        raise Unreadable("the answer holds a number that is too large")
    return number
