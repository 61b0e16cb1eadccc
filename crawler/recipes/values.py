"""The values of a recipe that take more than a type check: fields, bodies, templates and dates."""

import json
import math
import re
from datetime import UTC, date, datetime
from typing import Any

from crawler.recipes.json_paths import PLACEHOLDER, is_too_deep
from crawler.recipes.model import BadRecipe
from crawler.recipes.queries import Field
from crawler.recipes.reading import brief
from crawler.recipes.table import Table, plain_key
from crawler.urls import fetchable

MOST_SEARCHES = 5000
_FIXED_HOST = re.compile(r"https?://[^/?#{}]+[/?]", re.IGNORECASE)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def too_many(table: Table, key: str) -> BadRecipe:
    return table.fault(key, f"makes more than {MOST_SEARCHES:,} searches; divide them among several recipes")


def fields(table: Table) -> tuple[Field, ...]:
    """Their names are the server's, so they keep their case and hyphens."""
    given = table.values.get("fields", {})
    if not isinstance(given, dict) or "" in given:
        raise table.fault("fields", 'must be a table of named values; write fields = { query = "water" }')
    found = tuple(Field(name, _choices(table, f"fields.{name}", value)) for name, value in given.items())
    if math.prod(len(field.choices) for field in found) > MOST_SEARCHES:
        raise too_many(table, "fields")
    return found


def _choices(table: Table, key: str, value: Any) -> tuple[tuple[str, ...], ...]:
    if isinstance(value, dict):
        value = list(_range(table, key, value))
    if value == []:
        raise table.fault(key, 'is an empty list, which makes no search; give it a value, or ""')
    groups = (one if isinstance(one, list) else [one] for one in (value if isinstance(value, list) else [value]))
    return tuple(dict.fromkeys(tuple(_scalar(table, key, member) for member in group) for group in groups))


def _range(table: Table, key: str, value: dict[str, Any]) -> range:
    if not {"from", "to"} <= set(map(plain_key, value)):
        raise table.fault(key, "is not a range; write { from = 1990, to = 2020 }, or quote a name that has a dot")
    ends = Table(value, f'{table.where}, "{brief(key)}"')
    ends.allow(("from", "to", "step"), "a range")
    first = ends.number("from", 0, 0)
    numbers = range(first, ends.number("to", 0, first) + 1, ends.number("step", 1, 1))
    if len(numbers) > MOST_SEARCHES:
        raise too_many(table, key)
    return numbers


def _scalar(table: Table, key: str, value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, str) or (isinstance(value, int | float) and abs(value) < 2**63):
        return str(value)
    raise table.fault(key, "has a value that cannot be sent; write it as text, in quotation marks")


def body(table: Table) -> str:
    """A table, or JSON as text: that can be pasted from a browser, and can hold null."""
    value = table.values.get("body", {})
    try:
        value = json.loads(value) if isinstance(value, str) else value
        if isinstance(value, dict) and not is_too_deep(value):
            return json.dumps(value, allow_nan=False, default=lambda moment: moment.isoformat())
    except (ValueError, RecursionError):
        pass
    raise table.fault("body", 'is not a JSON object; write a table such as body = { query = "water" }')


def template(table: Table) -> str:
    text = table.text("link_template")
    bare = PLACEHOLDER.sub("x", text)
    if text and (bare == text or "{" in bare or "}" in bare or not _FIXED_HOST.match(text) or not fetchable(bare)):
        remedy = "write it like https://pubs.example/{id}.pdf"
        raise table.fault("link_template", f"must be a web address with a {{field}} after its host; {remedy}")
    return text


def datestamp(table: Table, key: str) -> str:
    """In one of the two forms that OAI-PMH allows."""
    if key not in table:
        return ""
    value = table.values[key]
    try:
        if isinstance(value, str) and _DAY.match(value):
            value = (date if _DAY.fullmatch(value) else datetime).fromisoformat(value)
        if isinstance(value, datetime):
            moment = value.astimezone(UTC) if value.tzinfo else value
            return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
        if isinstance(value, date):
            return value.isoformat()
    except (ValueError, OverflowError):
        pass
    raise table.fault(key, "is not a date; write it like 2020-01-31")
